package dev.proxychain.jainsip.identity;

import dev.proxychain.Header;
import dev.proxychain.Verdict;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.internal.Messages;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.sip.InvalidArgumentException;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.TransactionState;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Verifies the requests that reach a JAIN-SIP server, and answers those that the policy rejects.
 *
 * <pre>{@code
 * verifier.screen(transaction, executor)
 *     .thenAccept(passed -> passed.ifPresent(call -> forward(call.request())));
 * }</pre>
 *
 * <p>It works on a server transaction, which absorbs retransmissions and can be cancelled while a
 * certificate is fetched. Thread-safe.
 *
 * <p>Under a policy that requires no signature, a request that passes may be unverified: read its
 * verdict before you trust its From.
 */
public final class RequestVerifier {
  private static final Logger LOG = LoggerFactory.getLogger(RequestVerifier.class);

  /**
   * A request that the policy lets pass.
   *
   * @param request a copy to go on with, which bears only our verstat and {@linkplain
   *     IdentityPolicy#headers headers}
   * @param verdict a failure too, if the policy tolerates it
   */
  public record Passed(Request request, IdentityVerdict verdict) {}

  private final IdentityVerifier verifier;
  private final IdentityPolicy policy;
  private final ResponseTags tags = new ResponseTags(new SecureRandom());

  private RequestVerifier(IdentityVerifier verifier, IdentityPolicy policy) {
    this.verifier = verifier;
    this.policy = policy;
  }

  /** Returns a plug-in for this verifier, which stays the caller's to close. */
  public static RequestVerifier of(IdentityVerifier verifier, IdentityPolicy policy) {
    return new RequestVerifier(verifier, policy);
  }

  /**
   * Verifies a transaction's request without blocking.
   *
   * @param executor sends a rejection, which can block, and completes the result
   * @return empty if the request has had its final response: a rejection, or the application's own
   *     in the meantime, as after CANCEL
   */
  public CompletableFuture<Optional<Passed>> screen(
      ServerTransaction transaction, Executor executor) {
    var request = new JainRequest(transaction.getRequest());
    return verifier
        .verify(request)
        .thenApplyAsync(verdict -> act(transaction, request, verdict), executor);
  }

  private Optional<Passed> act(
      ServerTransaction transaction, JainRequest request, IdentityVerdict verdict) {
    if (isAnswered(transaction)) {
      return Optional.empty();
    }
    // A Contact that the stack has set aside would be missing from the digest-string.
    Verdict.Refused defect = request.defect();
    if (defect != null) {
      return reject(transaction, request.response(defect, tags));
    }
    IdentityFailure refusal = policy.refusal(request, verdict).orElse(null);
    if (refusal != null) {
      LOG.debug("Rejected a request with {}", refusal);
      return reject(transaction, request.response(refusal.status(), refusal.reason(), tags));
    }
    try {
      return Optional.of(new Passed(marked(request, verdict), verdict));
    } catch (MalformedException | IllegalArgumentException e) {
      return reject(transaction, request.response(Response.BAD_REQUEST, "Malformed address", tags));
    }
  }

  private Request marked(JainRequest request, IdentityVerdict verdict) throws MalformedException {
    var copy = (Request) request.message().clone();
    VerdictHeaders.of(request, policy, verdict, false)
        .forEach(
            (name, values) -> {
              copy.removeHeader(name);
              values.forEach(value -> Messages.add(copy, new Header(name, value)));
            });
    if (new JainRequest(copy).defect() != null) {
      throw new MalformedException("The stack would read a marked address differently");
    }
    return copy;
  }

  private static boolean isAnswered(ServerTransaction transaction) {
    TransactionState state = transaction.getState();
    return state != null
        && !state.equals(TransactionState.TRYING)
        && !state.equals(TransactionState.PROCEEDING);
  }

  private static Optional<Passed> reject(ServerTransaction transaction, Response response) {
    try {
      transaction.sendResponse(response);
    } catch (SipException | InvalidArgumentException e) {
      LOG.debug("Could not send a rejection", e);
    }
    return Optional.empty();
  }
}
