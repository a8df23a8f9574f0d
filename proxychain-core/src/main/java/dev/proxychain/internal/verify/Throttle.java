package dev.proxychain.internal.verify;

import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.internal.table.RecentMap;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;

/**
 * Slows guessing and scanning without locking anybody out. Thread-safe.
 *
 * <p>Failures count against the pair of source and account. Two things keep them off the real user.
 * Failures that anyone could have sent under a forged address are counted apart from those that
 * prove their source. And a port from which the account has logged in is counted apart from the
 * rest of its address.
 */
public final class Throttle {
  public static final int DEFAULT_BURST = 10;
  public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);

  private static final int MAX_KEYS = 100_000;
  private static final int WASTED_FETCH_BURST = 200;
  private static final Duration WASTED_FETCH_INTERVAL = Duration.ofMillis(100);
  private static final int ANY_PORT = -1;

  // Comparable, so that names chosen to collide cost a hash table log n and not n.
  private record Pair(long network, int port, String username, boolean provesSource)
      implements Comparable<Pair> {
    @Override
    public int compareTo(Pair other) {
      int byName = username.compareTo(other.username);
      return byName != 0 ? byName : Long.compare(network, other.network);
    }
  }

  private final RateLimit<Pair> failures;
  private final RateLimit<Long> wastedFetches =
      new RateLimit<>(WASTED_FETCH_BURST, WASTED_FETCH_INTERVAL, MAX_KEYS);
  private final RecentMap<Pair, Boolean> trustedPorts = new RecentMap<>(MAX_KEYS);

  public Throttle(int burst, Duration interval) {
    this.failures = new RateLimit<>(burst, interval, MAX_KEYS);
  }

  public boolean blocks(Claim claim, InetSocketAddress source, long nowMillis) {
    return failures.isExhausted(keyOf(claim, source), nowMillis);
  }

  public void countFailure(Claim claim, InetSocketAddress source, long nowMillis) {
    failures.count(keyOf(claim, source), nowMillis);
  }

  /** Notes that the sender has shown knowledge of the secret. */
  public void trustPort(Claim claim, InetSocketAddress source) {
    Pair exact = exactKeyOf(claim, source);
    if (trustedPorts.touch(exact) == null) {
      trustedPorts.put(exact, true);
    }
  }

  public boolean blocksFetch(InetSocketAddress source, long nowMillis) {
    return wastedFetches.isExhausted(networkOf(source), nowMillis);
  }

  /** Counts a fetch that ended in a failed login. No other counts: a source may be an office. */
  public void countWastedFetch(InetSocketAddress source, long nowMillis) {
    wastedFetches.count(networkOf(source), nowMillis);
  }

  private Pair keyOf(Claim claim, InetSocketAddress source) {
    Pair exact = exactKeyOf(claim, source);
    return trustedPorts.get(exact) != null
        ? exact
        : new Pair(exact.network(), ANY_PORT, exact.username(), exact.provesSource());
  }

  private static Pair exactKeyOf(Claim claim, InetSocketAddress source) {
    return new Pair(networkOf(source), source.getPort(), claim.username(), claim.provesSource());
  }

  // An IPv6 host can send from any address of its /64. IPv4 maps into ff00::/8, never a source.
  private static long networkOf(InetSocketAddress source) {
    ByteBuffer address = ByteBuffer.wrap(source.getAddress().getAddress());
    return address.remaining() == Integer.BYTES ? -1L << 32 | address.getInt() : address.getLong();
  }
}
