package dev.proxychain.proxy.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.internal.passport.Marks;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Verifies the requests that come from outside a dialog and not from our own users. */
public final class VerifyingFilter implements RequestFilter {
  private final IdentityVerifier verifier;
  private final IdentityPolicy policy;
  private final IdentityMetrics outcomes;

  /** Creates a filter. The verifier stays the caller's to close. */
  public VerifyingFilter(IdentityVerifier verifier, IdentityPolicy policy, MeterRegistry metrics) {
    this.verifier = verifier;
    this.policy = policy;
    this.outcomes = new IdentityMetrics(metrics, "verification");
  }

  @Override
  public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission) {
    if (admission.user() != null || !IdentityMetrics.concerns(request, admission)) {
      return completedFuture(Optional.empty());
    }
    return verifier.verify(request).thenApply(verdict -> act(request, admission, verdict));
  }

  private Optional<RoutingDecision.Reply> act(
      SipRequest request, Admission admission, IdentityVerdict verdict) {
    IdentityFailure refusal = policy.refusal(request, verdict).orElse(null);
    if (refusal != null) {
      outcomes.failed(refusal, admission);
      return IdentityMetrics.reply(refusal);
    }
    if (verdict instanceof IdentityFailure tolerated) {
      outcomes.failed(tolerated, admission);
    } else {
      outcomes.count("verified");
    }
    try {
      mark(request, Marks.of(request, policy, verdict, admission.trusted()));
      return Optional.empty();
    } catch (MalformedException e) {
      return Optional.of(RoutingDecision.Reply.refusal(Reason.MALFORMED, 400, e.problem()));
    }
  }

  private static void mark(SipRequest request, Map<String, List<String>> marks)
      throws MalformedException {
    for (Map.Entry<String, List<String>> mark : marks.entrySet()) {
      String name = mark.getKey();
      List<String> values = mark.getValue();
      request.remove(name);
      for (int n = values.size() - 1; n >= 0; n--) {
        request.prepend(name, values.get(n));
      }
    }
  }
}
