package dev.proxychain.proxy.forward;

import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.RoutingDecision;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the best of the failures of a request's branches (RFC 3261 section 16.7, steps 6 and 7).
 */
final class BestResponse {
  private int status;
  private @Nullable SipResponse received;
  private RoutingDecision.@Nullable Reply standIn;

  void add(SipResponse failure) {
    if (isBetter(failure.status())) {
      status = failure.status();
      received = failure;
      standIn = null;
    } else if (received != null && isChallenge(status) && isChallenge(failure.status())) {
      received.addAll(HeaderName.WWW_AUTHENTICATE, failure);
      received.addAll(HeaderName.PROXY_AUTHENTICATE, failure);
    }
  }

  /** Adds what the proxy says for a branch that has no response. */
  void add(RoutingDecision.Reply failure) {
    if (isBetter(failure.status())) {
      status = failure.status();
      received = null;
      standIn = failure;
    }
  }

  /** Returns the best failure's status, or 0 if there is none. */
  int status() {
    return status;
  }

  @Nullable SipResponse received() {
    return received;
  }

  RoutingDecision.@Nullable Reply standIn() {
    return standIn;
  }

  long heapBytes() {
    return received == null ? 0 : received.heapBytes();
  }

  private boolean isBetter(int other) {
    return status == 0 || rank(other) < rank(status);
  }

  private static boolean isChallenge(int status) {
    return status == 401 || status == 407;
  }

  private static int rank(int status) {
    int withinClass =
        switch (status) {
          // These tell the caller how to try again.
          case 401, 407, 415, 420, 484 -> 0;
          // These say only that a branch was not reached, which is less than any phone says.
          case 430, 480, 482 -> 2;
          // Last, since it is never sent for a request other than INVITE.
          case 408 -> 3;
          default -> 1;
        };
    return status >= 600 ? 0 : status / 100 * 10 + withinClass;
  }
}
