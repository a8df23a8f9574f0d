package dev.proxychain.internal.table;

import java.time.Duration;

/** For each key, a burst of events and then one per interval. Bounded and thread-safe. */
public final class RateLimit<K> {
  private final long intervalMillis;
  private final long burstMillis;
  // When each key's debt will have been paid off; every event adds one interval.
  private final RecentMap<K, Long> paidOffAt;

  public RateLimit(int burst, Duration interval, int maxKeys) {
    this.intervalMillis = interval.toMillis();
    this.burstMillis = burst * intervalMillis;
    this.paidOffAt = new RecentMap<>(maxKeys);
  }

  public boolean isExhausted(K key, long nowMillis) {
    return debt(key, nowMillis) > burstMillis - intervalMillis;
  }

  public synchronized void count(K key, long nowMillis) {
    paidOffAt.put(key, nowMillis + Math.min(burstMillis, debt(key, nowMillis) + intervalMillis));
  }

  /** Counts an event and returns true, or returns false if the key is exhausted. */
  public boolean tryCount(K key, long nowMillis) {
    if (isExhausted(key, nowMillis)) {
      return false;
    }
    count(key, nowMillis);
    return true;
  }

  private long debt(K key, long nowMillis) {
    Long until = paidOffAt.get(key);
    long debt = until == null ? 0 : until - nowMillis;
    // No debt can be this large unless the clock was set back, which must lock nobody out.
    return debt > 2 * burstMillis ? 0 : Math.max(0, debt);
  }
}
