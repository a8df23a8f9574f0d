package dev.proxychain.jainsip.identity;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.internal.Messages;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.sip.address.URI;
import javax.sip.message.Request;
import javax.sip.message.Response;

/**
 * Signs the requests that a JAIN-SIP proxy or user agent is about to send.
 *
 * <pre>{@code
 * Request outgoing = (Request) event.getRequest().clone();
 * signer.sign(outgoing, ServerGuard.user(event).orElseThrow()).thenAccept(result -> {
 *   if (result instanceof IdentityFailure failure) {
 *     reply(failure.status(), failure.reason());
 *   } else {
 *     forward(outgoing);
 *   }
 * });
 * }</pre>
 *
 * <p>Each method puts the headers on the request that it is given, so leave that request alone
 * until the result completes. That happens on the signer's pool: move work that can block, such as
 * sending over TCP, to an executor of your own.
 *
 * <p>A signature vouches for From, so sign only for a sender whom you have authenticated.
 */
public final class RequestSigner {
  private final IdentitySigner signer;

  private RequestSigner(IdentitySigner signer) {
    this.signer = signer;
  }

  /** Returns a plug-in for this signer, which stays the caller's to close. */
  public static RequestSigner of(IdentitySigner signer) {
    return new RequestSigner(signer);
  }

  /**
   * See {@link IdentitySigner#sign(RequestView, AuthenticatedUser)}. It also removes any
   * attestation that the user has written itself, as in Attestation-Info.
   */
  public CompletableFuture<SigningResult> sign(Request request, AuthenticatedUser sender) {
    VerdictHeaders.ORIGINATION.forEach(request::removeHeader);
    return signUnlessDefective(request, view -> signer.sign(view, sender));
  }

  /** The same as SHAKEN, with this call's own attestation. */
  public CompletableFuture<SigningResult> sign(
      Request request, AuthenticatedUser sender, Origination origination) {
    VerdictHeaders.ORIGINATION.forEach(request::removeHeader);
    return signUnlessDefective(request, view -> signer.sign(view, sender, origination));
  }

  /** See {@link IdentitySigner#signWithoutAuthentication(RequestView)}. */
  public CompletableFuture<SigningResult> signWithoutAuthentication(Request request) {
    return signUnlessDefective(request, signer::signWithoutAuthentication);
  }

  /** The same as SHAKEN, with this call's own attestation. */
  public CompletableFuture<SigningResult> signWithoutAuthentication(
      Request request, Origination origination) {
    return signUnlessDefective(
        request, view -> signer.signWithoutAuthentication(view, origination));
  }

  /** See {@link IdentitySigner#signDiversion}. Set the new Request-URI afterwards. */
  public CompletableFuture<SigningResult> signDiversion(Request request, URI newRequestUri) {
    return signUnlessDefective(
        request, view -> signer.signDiversion(view, newRequestUri.toString()));
  }

  /**
   * Replaces a request's signature if the response {@linkplain IdentityHeaders#signAgainAfter asks
   * for another}. Send it again on a new branch.
   *
   * @param copy a clone of the request that was sent
   * @param earlier the result of signing that request
   * @return empty if the response should go to the caller instead
   */
  public Optional<CompletableFuture<SigningResult>> signAgain(
      Request copy, IdentityHeaders earlier, Response response) {
    Optional<CompletableFuture<SigningResult>> second =
        earlier.signAgainAfter(response.getStatusCode(), response.getReasonPhrase());
    if (second.isPresent()) {
      for (Header header : earlier.headers()) {
        if (header.name().startsWith("Identity")) {
          Messages.removeIf(copy, header.name(), value -> value.trim().equals(header.value()));
        }
      }
    }
    return second.map(result -> putOn(copy, result));
  }

  private static CompletableFuture<SigningResult> signUnlessDefective(
      Request request, Function<JainRequest, CompletableFuture<SigningResult>> signing) {
    var view = new JainRequest(request);
    Verdict.Refused defect = view.defect();
    return defect == null
        ? putOn(request, signing.apply(view))
        : CompletableFuture.completedFuture(
            new IdentityFailure(IdentityFailure.Kind.MALFORMED, defect.reason()));
  }

  private static CompletableFuture<SigningResult> putOn(
      Request request, CompletableFuture<SigningResult> signing) {
    return signing.thenApply(
        result -> {
          if (result instanceof IdentityHeaders signed) {
            signed.headers().forEach(header -> put(request, header));
          }
          return result;
        });
  }

  private static void put(Request request, Header header) {
    if (!header.name().equals("Identity")) {
      request.removeHeader(header.name());
    }
    Messages.add(request, header);
  }
}
