package dev.proxychain.proxy.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Signs for those whom we vouch for, and verifies what all others send.
 *
 * @param assertsForwarded whether a signed call that a user forwards keeps its caller as the
 *     asserted one, which is where the next carrier looks for the signed number
 */
public record IdentityFilter(
    SigningFilter signs, VerifyingFilter verifies, boolean assertsForwarded)
    implements RequestFilter {
  @Override
  public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission) {
    if (signs.signsFor(admission)) {
      boolean forwarded =
          assertsForwarded
              && admission.user() != null
              && IdentityMetrics.concerns(request, admission)
              && Passports.include(request, PassportType.SHAKEN);
      return forwarded
          ? then(
              signs.filter(request, admission),
              () -> verifies.assertSignedCaller(request, admission))
          : signs.filter(request, admission);
    }
    // Signing then adds only a div, if the call goes to another number from here.
    return then(verifies.filter(request, admission), () -> signs.filter(request, admission));
  }

  private static CompletableFuture<Optional<RoutingDecision.Reply>> then(
      CompletableFuture<Optional<RoutingDecision.Reply>> first,
      Supplier<CompletableFuture<Optional<RoutingDecision.Reply>>> second) {
    return first.thenCompose(
        refusal -> refusal.isPresent() ? completedFuture(refusal) : second.get());
  }

  @Override
  public boolean mustPass(SipRequest request, Admission admission) {
    return signs.mustPass(request, admission);
  }

  @Override
  public CompletableFuture<Boolean> amendAfter(
      int status, String reason, SipRequest request, Admission admission) {
    return signs.amendAfter(status, reason, request, admission);
  }
}
