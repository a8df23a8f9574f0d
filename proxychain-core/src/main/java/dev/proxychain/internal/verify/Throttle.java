package dev.proxychain.internal.verify;

import dev.proxychain.internal.table.Networks;
import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.internal.table.RecentMap;
import java.net.InetSocketAddress;
import java.time.Duration;

/**
 * Slows guessing and scanning without locking anybody out. Thread-safe.
 *
 * <p>Failures count against the pair of source and account. Two things keep them off the real user.
 * Failures that anyone could have sent under a forged address are counted apart from the rest. And
 * a port from which the account has logged in is counted apart from the rest of its address.
 */
public final class Throttle {
  public static final int DEFAULT_BURST = 10;
  public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(10);

  private static final int MAX_KEYS = 100_000;
  private static final int WASTED_FETCH_BURST = 200;
  private static final Duration WASTED_FETCH_INTERVAL = Duration.ofMillis(100);
  private static final int ANY_PORT = -1;

  private record Source(long network, boolean forgeable) {}

  // Comparable, so that names chosen to collide cost a hash table log n and not n.
  private record Pair(Source source, int port, String accountId) implements Comparable<Pair> {
    @Override
    public int compareTo(Pair other) {
      int byName = accountId.compareTo(other.accountId);
      return byName != 0 ? byName : Long.compare(source.network(), other.source.network());
    }
  }

  private final RateLimit<Pair> failures;
  private final RateLimit<Source> wastedFetches =
      new RateLimit<>(WASTED_FETCH_BURST, WASTED_FETCH_INTERVAL, MAX_KEYS);
  private final RecentMap<Pair, Boolean> trustedPorts = new RecentMap<>(MAX_KEYS);

  public Throttle(int burst, Duration interval) {
    this.failures = new RateLimit<>(burst, interval, MAX_KEYS);
  }

  /**
   * Returns the limits on one sender's logins to one account.
   *
   * @param forgeable whether anybody could have sent the request under this address
   */
  public Login login(String accountId, InetSocketAddress address, boolean forgeable) {
    return new Login(
        new Pair(
            new Source(Networks.of(address.getAddress()), forgeable),
            address.getPort(),
            accountId));
  }

  /** One sender's logins to one account. */
  public final class Login {
    private final Pair exact;

    private Login(Pair exact) {
      this.exact = exact;
    }

    public boolean isBlocked(long nowMillis) {
      return failures.isExhausted(key(), nowMillis);
    }

    public void countFailure(long nowMillis) {
      failures.count(key(), nowMillis);
    }

    /** Notes that the sender has shown knowledge of the secret. */
    public void trustPort() {
      if (trustedPorts.touch(exact) == null) {
        trustedPorts.put(exact, true);
      }
    }

    public boolean isFetchBlocked(long nowMillis) {
      return wastedFetches.isExhausted(exact.source(), nowMillis);
    }

    /** Counts a fetch that ended in a failed login. No other counts: a source may be an office. */
    public void countWastedFetch(long nowMillis) {
      wastedFetches.count(exact.source(), nowMillis);
    }

    private Pair key() {
      return trustedPorts.get(exact) != null
          ? exact
          : new Pair(exact.source(), ANY_PORT, exact.accountId());
    }
  }
}
