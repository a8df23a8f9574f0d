package dev.proxychain.proxy.forward;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A step between admission and forwarding, such as signing or verifying Identity. It sees every
 * admitted request but ACK, CANCEL, spirals and those that another proxy of the cluster has
 * filtered, after our credentials and untrusted assertions have been removed, and before the
 * request is addressed to a target.
 *
 * <p>Its methods must not block. The request is the filter's own until the result completes, on any
 * thread. If the result fails or is late, the request gets 503, unless it {@link #mustPass}.
 */
public interface RequestFilter {
  /** Lets every request pass as it is. */
  RequestFilter NONE = (request, admission) -> completedFuture(Optional.empty());

  /** May change the request. Completes with a reply to refuse it, and empty to let it pass. */
  CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission);

  /**
   * Returns whether this is an emergency call, which goes on unfiltered if the filter refuses it,
   * fails, is slow or has no room.
   */
  default boolean mustPass(SipRequest request, Admission admission) {
    return false;
  }

  /**
   * Called by a stateful proxy, at most once for each target, when that target answered 437 or 438.
   * Completes with whether to send the request again, as now changed.
   *
   * @param request a copy of what {@link #filter} left
   */
  default CompletableFuture<Boolean> amendAfter(
      int status, String reason, SipRequest request, Admission admission) {
    return completedFuture(false);
  }
}
