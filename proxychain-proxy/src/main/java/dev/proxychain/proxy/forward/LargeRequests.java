package dev.proxychain.proxy.forward;

import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * Moves a request that UDP would fragment to TCP (RFC 3261 section 18.1.1), if its next hop is one
 * that we may connect to. Only that request moves: its dialog stays on UDP. Thread-safe.
 */
public final class LargeRequests {
  private static final int MAX_DATAGRAM_BYTES = 1300;
  private static final int MAX_REFUSALS = 4096;
  // A firewall that drops the attempt holds up one call for seconds, so it is seldom repeated.
  private static final long PAUSE_NANOS = Duration.ofMinutes(30).toNanos();

  private final RecentMap<Flow, Long> refusedAt = new RecentMap<>(MAX_REFUSALS);
  private final Listeners listeners;
  private final Predicate<Flow> mayConnect;

  public LargeRequests(Listeners listeners, Predicate<Flow> mayConnect) {
    this.listeners = listeners;
    this.mayConnect = mayConnect;
  }

  /** Returns the flow to send an addressed request over, and makes our Via say so. */
  Flow carrierOf(SipRequest request, Target target) {
    Flow flow = target.flow();
    if (flow.transport() != Transport.UDP
        || request.length() <= MAX_DATAGRAM_BYTES
        || flow.isLoopback()) {
      return flow;
    }
    Long refused = refusedAt.get(flow);
    boolean isPhone = !target.owner().account().isEmpty() && target.routes().isEmpty();
    var overTcp = new Flow(listeners.tcpBeside(flow.listener()), flow.remote());
    if (isPhone
        || (refused != null && System.nanoTime() - refused < PAUSE_NANOS)
        || !mayConnect.test(overTcp)) {
      return flow;
    }
    request.changeOwnVia("UDP", "TCP");
    return overTcp;
  }

  /** Keeps this target's requests on UDP for a while. */
  void onRefused(Target target) {
    refusedAt.put(target.flow(), System.nanoTime());
  }
}
