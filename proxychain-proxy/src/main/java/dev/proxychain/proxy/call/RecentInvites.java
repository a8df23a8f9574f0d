package dev.proxychain.proxy.call;

/**
 * Tells a stateless proxy which INVITEs it has counted already. One that has lost its slot to
 * another is counted again, which errs on the side of the limit. Not thread-safe.
 */
final class RecentInvites {
  private static final int SLOTS = 1 << 16;
  // Timer B, after which no sender retransmits.
  private static final long LIFETIME_MILLIS = 32_000;

  private final long[] keys = new long[SLOTS];
  private final long[] addedAt = new long[SLOTS];

  boolean contains(long key, long nowMillis) {
    int slot = Math.floorMod(key, SLOTS);
    return keys[slot] == key && nowMillis - addedAt[slot] < LIFETIME_MILLIS;
  }

  void add(long key, long nowMillis) {
    int slot = Math.floorMod(key, SLOTS);
    keys[slot] = key;
    addedAt[slot] = nowMillis;
  }
}
