package dev.proxychain.proxy.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.message.HeaderName;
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
  // The length of the verifier's queue.
  private static final int MAX_STRANGERS_HEADERS = 1024;
  private static final IdentityFailure NO_SHARE =
      new IdentityFailure(
          IdentityFailure.Kind.UNAVAILABLE, "The sender's share of the verifier is full");

  private final IdentityVerifier verifier;
  private final IdentityPolicy policy;
  private final boolean showsSignedNames;
  private final EmergencyCalls emergencies;
  private final IdentityMetrics outcomes;
  private final FairShare strangers = new FairShare();

  /**
   * Creates a filter. The verifier stays the caller's to close.
   *
   * @param showsSignedNames whether the name in an {@code rcd} claim becomes the display name
   */
  public VerifyingFilter(
      IdentityVerifier verifier,
      IdentityPolicy policy,
      boolean showsSignedNames,
      EmergencyCalls emergencies,
      MeterRegistry metrics) {
    this.verifier = verifier;
    this.policy = policy;
    this.showsSignedNames = showsSignedNames;
    this.emergencies = emergencies;
    this.outcomes = new IdentityMetrics(metrics, "verification");
  }

  /** The same with the usual emergency numbers, and display names as they come. */
  public VerifyingFilter(IdentityVerifier verifier, IdentityPolicy policy, MeterRegistry metrics) {
    this(verifier, policy, false, EmergencyCalls.STANDARD, metrics);
  }

  @Override
  public boolean mustPass(SipRequest request, Admission admission) {
    return emergencies.include(request, admission);
  }

  @Override
  public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission) {
    if (admission.user() != null || !IdentityMetrics.concerns(request, admission)) {
      return completedFuture(Optional.empty());
    }
    return verify(request, admission).thenApply(verdict -> act(request, admission, verdict));
  }

  /** Asserts the number in From in place of the user's own, if it was signed and then diverted. */
  CompletableFuture<Optional<RoutingDecision.Reply>> assertSignedCaller(
      SipRequest request, Admission admission) {
    SipRequest unasserted = request.copy();
    unasserted.remove(HeaderName.P_ASSERTED_IDENTITY);
    return verify(unasserted, admission)
        .thenApply(
            verdict -> {
              if (verdict instanceof VerifiedIdentity caller
                  && !caller.divertedFrom().isEmpty()
                  && caller.telephoneNumber().isPresent()) {
                request.remove(HeaderName.P_ASSERTED_IDENTITY);
                request.prependOwn(
                    HeaderName.P_ASSERTED_IDENTITY,
                    "<tel:+" + caller.telephoneNumber().get() + ">");
              }
              return Optional.empty();
            });
  }

  /**
   * Each header takes a place in the verifier's queue, which no stranger may fill for the others.
   */
  private CompletableFuture<IdentityVerdict> verify(SipRequest request, Admission admission) {
    int headers =
        admission.trusted() ? 0 : Math.min(Passports.MAX, Passports.values(request).size());
    if (headers == 0) {
      return verifier.verify(request);
    }
    if (!strangers.hasRoom(admission.party(), MAX_STRANGERS_HEADERS)) {
      return completedFuture(NO_SHARE);
    }
    strangers.add(admission.party(), headers);
    return verifier
        .verify(request)
        .whenComplete((verdict, error) -> strangers.add(admission.party(), -headers));
  }

  private Optional<RoutingDecision.Reply> act(
      SipRequest request, Admission admission, IdentityVerdict verdict) {
    IdentityFailure refusal =
        policy.refusal(verdict).filter(any -> !mustPass(request, admission)).orElse(null);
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
      mark(request, VerdictHeaders.of(request, policy, verdict, admission.trusted()));
      if (showsSignedNames && verdict instanceof VerifiedIdentity identity) {
        mark(request, VerdictHeaders.names(request, identity));
      }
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
