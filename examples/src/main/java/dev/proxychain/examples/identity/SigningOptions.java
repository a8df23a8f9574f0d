package dev.proxychain.examples.identity;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.service.Roles;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that make it sign. */
final class SigningOptions {
  private enum OnFailure {
    REJECT,
    UNSIGNED
  }

  @Mixin final KeyOptions keys = new KeyOptions();

  @Option(
      names = "--identity-attest",
      paramLabel = "A|B|C",
      description =
          "Sign as SHAKEN, with at most this attestation: B for a number that the account does not own.")
  private @Nullable Attestation attestation;

  @Option(
      names = "--identity-origid",
      paramLabel = "UUID",
      description = "SHAKEN's origid. Default: a random one for each call.")
  private @Nullable UUID originationId;

  @Option(names = "--identity-compact", description = "Send compact PASSporTs.")
  private boolean compact;

  @Option(
      names = "--identity-sign-for",
      paramLabel = "CIDR|NAME",
      description = "Also sign whatever From this trusted peer sends, such as our PBX. Repeatable.")
  private List<String> vouchedPeers = new ArrayList<>();

  @Option(
      names = "--identity-gateway",
      paramLabel = "CIDR|NAME",
      description = "The same, but with attestation C. Repeatable.")
  private List<String> gateways = new ArrayList<>();

  @Option(names = "--identity-no-mky", description = "Do not sign the SDP's fingerprints.")
  private boolean noMediaKeys;

  @Option(
      names = "--identity-on-failure",
      paramLabel = "reject|unsigned",
      description = "What becomes of a call that cannot be signed. Default: reject.")
  private @Nullable OnFailure onFailure;

  /** Returns null if the proxy is not to sign. */
  @Nullable SigningFilter start(IdentityOptions shared, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    IdentitySigner signer = signer(shared, maintenance);
    return signer == null ? null : new SigningFilter(signer, rules(shared), maintenance.metrics);
  }

  /** The same for {@code identity serve}. */
  Roles.@Nullable Signing role(IdentityOptions shared, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    if (compact || !keys.isOnlyEs256()) {
      throw new IllegalArgumentException(
          "identity serve signs full PASSporTs: drop --identity-compact, --identity-alg and the fallback key");
    }
    IdentitySigner signer = signer(shared, maintenance);
    return signer == null ? null : new Roles.Signing(signer, rules(shared));
  }

  private SigningFilter.Settings rules(IdentityOptions shared) {
    return new SigningFilter.Settings(
        vouchedPeers,
        gateways,
        this::atGateway,
        onFailure == OnFailure.UNSIGNED,
        shared.emergencies());
  }

  /** It has a key of its own, and no threads to close. */
  RequestFilter warmUpFilter(IdentityOptions shared, MeterRegistry metrics) {
    if (!signsInline(shared)) {
      return RequestFilter.NONE;
    }
    var key =
        SigningKey.of(
            IdentityAlgorithm.ES256,
            TestAuthority.keyPair("P-256").getPrivate(),
            URI.create("https://warm-up.invalid/"));
    IdentitySigner.Builder signer = IdentitySigner.builder(key);
    applyTo(signer, shared);
    return new SigningFilter(signer.build(), List.of(), metrics);
  }

  /** Waking another thread costs more than an ES256 signature, unless a slow provider makes it. */
  private boolean signsInline(IdentityOptions shared) {
    return (attestation != null || shared.isService()) && !shared.usesProvidersOfJvm();
  }

  private Origination atGateway() {
    return originationId == null
        ? Origination.of(Attestation.C)
        : new Origination(Attestation.C, originationId.toString());
  }

  /** Returns null if no key is given. */
  private @Nullable IdentitySigner signer(IdentityOptions shared, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    if (!gateways.isEmpty() && attestation == null) {
      throw new IllegalArgumentException("--identity-gateway needs --identity-attest");
    }
    IdentitySigner signer =
        keys.start(
            settings -> applyTo(settings, shared), onFailure == OnFailure.UNSIGNED, maintenance);
    if (signer == null) {
      if (compact
          || noMediaKeys
          || onFailure != null
          || !vouchedPeers.isEmpty()
          || attestation != null
          || originationId != null) {
        throw new IllegalArgumentException("The options for signing need --identity-key");
      }
      return null;
    }
    return signer;
  }

  private void applyTo(IdentitySigner.Builder signer, IdentityOptions shared) {
    signer.providers(shared.providers()).numberPlan(shared.numberPlan());
    if (attestation != null) {
      signer.attestation(attestation);
    }
    if (signsInline(shared)) {
      signer.executor(Runnable::run);
    }
    if (noMediaKeys) {
      signer.withoutMediaKeys();
    }
    if (originationId != null) {
      signer.originationId(originationId);
    }
    if (compact) {
      signer.compactForm();
    }
    if (shared.allowsWeakKeys()) {
      signer.allowWeakKeys();
    }
  }
}
