package dev.proxychain.servlet;

import static dev.proxychain.servlet.internal.InitParameters.missing;
import static dev.proxychain.servlet.internal.InitParameters.oneOf;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.servlet.internal.InitParameters;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Turns init parameters into signing and verification. It is loaded only if they ask for either.
 */
final class IdentityConfiguration {
  private enum Policy {
    REQUIRE,
    REJECT_INVALID,
    MARK_ONLY
  }

  private enum OnFailure {
    REJECT,
    UNSIGNED
  }

  private enum Rules {
    STIR,
    SHAKEN
  }

  private IdentityConfiguration() {}

  private static List<String> emergencyNumbers(InitParameters parameters) {
    return parameters.list("identity.emergency", number -> number).orElse(List.of());
  }

  /** Returns a step that signs the requests of authenticated users. */
  static UnaryOperator<RequestHandler> signing(
      Path key, InitParameters parameters, List<Runnable> closers) throws IOException {
    IdentityAlgorithm algorithm =
        parameters
            .optional("identity.algorithm", oneOf(IdentityAlgorithm.class))
            .orElse(IdentityAlgorithm.ES256);
    URI url =
        parameters.optional("identity.url", URI::create).orElseThrow(() -> missing("identity.url"));
    Path certificate =
        parameters
            .optional("identity.certificate", Path::of)
            .orElseThrow(() -> missing("identity.certificate"));
    IdentitySigner.Builder builder =
        IdentitySigner.builder(
            SigningKey.of(algorithm, PemFiles.privateKey(key), url)
                .withCertificate(PemFiles.certificates(certificate).get(0)));
    parameters
        .optional("identity.attestation", oneOf(Attestation.class))
        .ifPresent(builder::attestation);
    if (parameters.optional("identity.on-failure", oneOf(OnFailure.class)).orElse(OnFailure.REJECT)
        == OnFailure.UNSIGNED) {
      builder.unsignedOnFailure();
    }

    IdentitySigner signer = builder.emergencyNumbers(emergencyNumbers(parameters)).build();
    var identity = new ServletIdentity();
    closers.addAll(List.of(signer::close, identity::close));
    return handler -> request -> identity.sign(request, signer, handler);
  }

  /** Returns a step that verifies the requests that were let in with no user. */
  static UnaryOperator<RequestHandler> verifying(
      Path roots, InitParameters parameters, List<Runnable> closers) throws IOException {
    IdentityPolicy strictness =
        switch (parameters
            .optional("identity.policy", oneOf(Policy.class))
            .orElse(Policy.REQUIRE)) {
          case REQUIRE -> IdentityPolicy.require();
          case REJECT_INVALID -> IdentityPolicy.rejectInvalid();
          case MARK_ONLY -> IdentityPolicy.markOnly();
        };
    IdentityPolicy policy = strictness.emergencyNumbers(emergencyNumbers(parameters));
    IdentityVerifier.Builder builder =
        IdentityVerifier.builder().trust(PemFiles.certificates(roots));
    if (parameters.optional("identity.rules", oneOf(Rules.class)).orElse(Rules.STIR)
        == Rules.SHAKEN) {
      builder.shakenRules();
    }

    IdentityVerifier verifier = builder.build();
    var identity = new ServletIdentity();
    closers.addAll(List.of(verifier::close, identity::close));
    return handler ->
        request -> {
          if (ServletAuthenticator.user(request).isPresent()) {
            ServletIdentity.removeVerstat(request);
            handler.handle(request);
          } else {
            identity.verify(request, verifier, policy, handler);
          }
        };
  }
}
