package dev.proxychain;

import dev.proxychain.internal.sip.AccountIds;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Tells the listeners one request's verdict, and why it is refused. Each method returns the verdict
 * that stands, which is 503 if a listener throws.
 */
final class VerdictReporter {
  private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

  private final AuthenticationListener listener;
  private final RequestView request;
  private final Arrival arrival;

  // Filled in as the request is read.
  String realm;
  String accountId = "";
  @Nullable Scheme scheme;

  VerdictReporter(Authenticator server, RequestView request, Arrival arrival) {
    this.listener = server.listener;
    this.request = request;
    this.arrival = arrival;
    this.realm = server.realm();
  }

  /** Takes what {@link Entitlement} has decided. */
  Verdict entitlement(Verdict verdict) {
    return verdict instanceof Verdict.Accepted
        ? report(verdict, null)
        : refuse(verdict, RefusalReason.ADDRESS_NOT_ALLOWED);
  }

  Verdict unavailable(RefusalReason reason, @Nullable Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return refuse(new Verdict.Unavailable(RETRY_AFTER, cause), reason);
  }

  Verdict refuse(Verdict verdict, RefusalReason reason) {
    return report(
        verdict, new Refusal(reason, arrival.source, realm, AccountIds.nameOf(accountId)));
  }

  Verdict report(Verdict verdict, @Nullable Refusal refusal) {
    try {
      if (refusal != null) {
        arrival.onRefusal.accept(refusal);
        listener.onRefusal(request, refusal);
      }
      listener.onVerdict(scheme, verdict);
      return verdict;
    } catch (RuntimeException e) {
      return new Verdict.Unavailable(RETRY_AFTER, e);
    }
  }
}
