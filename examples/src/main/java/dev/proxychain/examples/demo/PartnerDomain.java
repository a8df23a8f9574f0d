package dev.proxychain.examples.demo;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.Authenticator;
import dev.proxychain.CredentialSource;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.identity.VerifyingFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Carol's domain, whose proxy takes calls from outside only if their own domain signed them. */
final class PartnerDomain {
  static final String REALM = "example.org";

  // Only a name: the certificate is preloaded, so the demo fetches nothing.
  private static final URI CERTIFICATE = URI.create("https://example.com/identity.pem");

  final SipProxy proxy;
  private final IdentitySigner signer;

  PartnerDomain(Stage stage) throws IOException {
    TestAuthority root = TestAuthority.root("Demo root", Instant.now());
    TestAuthority caller = root.issue(Network.REALM, TestAuthority.keyPair("P-256"), Instant.now());
    SigningKey key = SigningKey.of(IdentityAlgorithm.ES256, caller.key(), CERTIFICATE);
    signer = stage.own(IdentitySigner.builder(key).build());
    IdentityVerifier verifier =
        stage.own(
            IdentityVerifier.builder()
                .trust(List.of(root.certificate()))
                .preload(CERTIFICATE, caller.chain())
                .build());
    Account carol = Account.withPassword(stage.password);
    AccountStore users =
        name -> completedFuture(name.equals("carol") ? Optional.of(carol) : Optional.empty());
    proxy =
        stage.own(
            SipProxy.builder()
                .listen("udp://" + Stage.HOST + ":0")
                .authentication(
                    Authenticator.builder().credentials(CredentialSource.inProcess(REALM, users)))
                .allowInbound(true)
                .filter(
                    new VerifyingFilter(
                        verifier, IdentityPolicy.require(), new SimpleMeterRegistry()))
                .start());
  }

  /**
   * Returns the settings of a proxy that signs its users' calls, and has a route to this domain.
   */
  ProxyBuilder signingProxy() {
    return SipProxy.builder()
        .route(REALM, "udp://" + Stage.HOST + ":" + proxy.address().getPort())
        .filter(new SigningFilter(signer, List.of(), new SimpleMeterRegistry()));
  }
}
