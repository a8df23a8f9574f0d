package dev.proxychain.internal.table;

import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts what each party holds of a shared table, so that none can fill it for the others. A party
 * may take more only while it holds less than is free: one gets half of the table, a second a
 * quarter, and something is always left for a newcomer. Thread-safe.
 *
 * <p>Parties are hashed to a fixed number of counters, with a secret seed. Now and then two share
 * one.
 */
public final class FairShare {
  private static final int COUNTER_BITS = 13;
  private static final long SEED = new SecureRandom().nextLong();
  private static final long SPREAD = 0x9e37_79b9_7f4a_7c15L;

  private final AtomicLongArray held = new AtomicLongArray(1 << COUNTER_BITS);
  private final AtomicLong total = new AtomicLong();
  private final AtomicInteger parties = new AtomicInteger();

  public static int partyOf(InetAddress source) {
    return partyOf(Networks.of(source));
  }

  public static int partyOf(String account) {
    long hash = SEED;
    for (int at = 0; at < account.length(); at++) {
      hash = Long.rotateLeft((hash ^ account.charAt(at)) * SPREAD, Integer.SIZE);
    }
    return partyOf(hash);
  }

  private static int partyOf(long key) {
    long mixed = (key ^ SEED) * SPREAD;
    return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * SPREAD) >>> (Long.SIZE - COUNTER_BITS));
  }

  /** Counts what the party has taken, or with a negative amount what it has given back. */
  public void add(int party, long amount) {
    long before = held.getAndAdd(party, amount);
    total.addAndGet(amount);
    if ((before == 0) != (before + amount == 0)) {
      parties.addAndGet(before == 0 ? 1 : -1);
    }
  }

  public boolean hasRoom(int party, long capacity) {
    return hasRoom(party, capacity, 1);
  }

  /** The same for a party that stands for many, and may hold {@code weight} times what is free. */
  public boolean hasRoom(int party, long capacity, int weight) {
    return held.get(party) < weight * (capacity - total.get());
  }

  /** Returns whether the party would hold under half of the average, even with this much more. */
  public boolean isModest(int party, long more) {
    return 2 * (held.get(party) + more) * parties.get() < total.get();
  }

  public long total() {
    return total.get();
  }
}
