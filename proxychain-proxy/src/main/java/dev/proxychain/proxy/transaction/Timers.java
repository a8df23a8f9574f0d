package dev.proxychain.proxy.transaction;

import java.time.Duration;

/**
 * How long a stateful proxy waits. The timers of RFC 3261's table 4 all follow from T1.
 *
 * @param ringing Timer C of RFC 3261 section 16.6: for a final response, since the last provisional
 * @param failover for any response from a peer, before it tries the next one
 * @param t1 the estimate of a round trip, in milliseconds
 * @param ringingRestarts false to count {@code ringing} from the first provisional response
 */
public record Timers(Duration ringing, Duration failover, int t1, boolean ringingRestarts) {
  public static final Timers DEFAULT = new Timers(Duration.ofSeconds(185), Duration.ofSeconds(4));

  public Timers(Duration ringing, Duration failover) {
    this(ringing, failover, 500);
  }

  public Timers(Duration ringing, Duration failover, int t1) {
    this(ringing, failover, t1, true);
  }

  /** Returns these timers with a limit to ringing that no provisional response extends. */
  public Timers ringingAtMost(Duration limit) {
    return new Timers(limit, failover, t1, false);
  }

  /** Returns the longest interval between retransmissions, but for those of an INVITE. */
  int t2() {
    return 8 * t1;
  }

  /** Returns how long a message can stay in the network. */
  int t4() {
    return 10 * t1;
  }

  /** Returns 64 T1, the value of Timers B, D, F, H, J, L and M. */
  public int timeout() {
    return 64 * t1;
  }
}
