package dev.proxychain.proxy.jain;

import java.time.Duration;

/**
 * How long a stateful proxy waits, beyond the transactions' own timers.
 *
 * @param ringing Timer C of RFC 3261 section 16.6: for a final response, since the last provisional
 * @param failover for any response from a peer, before it tries the next one
 */
public record Timers(Duration ringing, Duration failover) {
  public static final Timers DEFAULT = new Timers(Duration.ofSeconds(185), Duration.ofSeconds(4));
}
