package dev.proxychain.examples.samples;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.jainsip.ServerGuard;
import dev.proxychain.jainsip.identity.RequestSigner;
import dev.proxychain.jainsip.identity.RequestVerifier;
import java.net.URI;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.sip.RequestEvent;
import javax.sip.ServerTransaction;
import javax.sip.message.Request;

/** Signs a user's request in one domain's proxy, and verifies it in another's. */
final class SignAndVerify {
  private SignAndVerify() {}

  /** Signs the copy of a guarded request that is about to be forwarded. */
  static SigningResult sign(
      PrivateKey privateKey, URI certificateUrl, RequestEvent event, Request outgoing) {
    // sample: sign
    var key = SigningKey.of(IdentityAlgorithm.ES256, privateKey, certificateUrl);
    var signer = IdentitySigner.builder(key).build();

    // For each request; forward it once the result is in, unless that is an IdentityFailure.
    var user = ServerGuard.user(event).orElseThrow();
    CompletableFuture<SigningResult> result = RequestSigner.of(signer).sign(outgoing, user);
    // end
    try (signer) {
      return result.join();
    }
  }

  /**
   * Forwards the transaction's request if it is signed by its From's domain, or else rejects it.
   */
  static void verify(
      X509Certificate root,
      URI certificateUrl,
      List<X509Certificate> chain,
      ServerTransaction transaction,
      Executor executor,
      Consumer<Request> forward) {
    // sample: verify
    var verifier =
        IdentityVerifier.builder().trust(List.of(root)).preload(certificateUrl, chain).build();
    var gate = RequestVerifier.of(verifier, IdentityPolicy.require());

    // For each request; one that does not pass has been answered.
    CompletableFuture<Void> done =
        gate.screen(transaction, executor)
            .thenAccept(passed -> passed.ifPresent(call -> forward.accept(call.request())));
    // end
    try (verifier) {
      done.join();
    }
  }
}
