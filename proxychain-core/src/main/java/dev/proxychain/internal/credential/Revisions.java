package dev.proxychain.internal.credential;

/**
 * The two parts of an account's revision. The low bits are its epoch, which changes only when the
 * account may have changed hands: when it is added, enabled or given another secret. The high bits
 * tell apart its other changes, which must not unregister its phones.
 */
public final class Revisions {
  /** A revision below this has only an epoch. */
  public static final long EPOCH_BOUND = 1L << 42;

  private static final long CHANGES = Long.MAX_VALUE / EPOCH_BOUND;

  private Revisions() {}

  /** Returns another revision with the same epoch. */
  public static long amended(long revision, long random) {
    long step = 1 + Math.floorMod(random, CHANGES - 1);
    return (revision / EPOCH_BOUND + step) % CHANGES * EPOCH_BOUND + revision % EPOCH_BOUND;
  }

  /** Returns enough of the epoch to tell it from another. It is never 0. */
  public static int epochOf(long revision) {
    return (int) revision == 0 ? 1 : (int) revision;
  }
}
