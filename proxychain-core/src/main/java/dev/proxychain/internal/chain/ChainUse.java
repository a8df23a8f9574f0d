package dev.proxychain.internal.chain;

/**
 * How fast a chain was spent, from which the issuer sizes the next one.
 *
 * @param seconds since its first index was spent
 */
public record ChainUse(int length, int spent, int seconds) {
  /** For a user who has had no chain at this proxy. */
  public static final ChainUse NONE = new ChainUse(0, 0, 0);

  private static final int BURST_SECONDS = 60;
  private static final int BURST_GROWTH = 8;
  private static final int WANTED_LIFETIME_SECONDS = 3600;

  public ChainUse {
    if (length > ChainTerms.MAX_LENGTH || spent < 0 || spent > length || seconds < 0) {
      throw new IllegalArgumentException("Not a possible use of a chain");
    }
  }

  /**
   * Returns the next chain's length: 8 times longer after a chain spent within a minute, otherwise
   * what lasts an hour at the rate seen, and never less than {@code usual}.
   */
  public int nextLength(int usual) {
    // Prefetch asks before the end, so the rate is projected, but only from half a chain or more.
    if (spent == 0 || 2 * spent < length) {
      return usual;
    }
    long lifetime = (long) seconds * length / spent;
    long wanted =
        lifetime <= BURST_SECONDS
            ? (long) BURST_GROWTH * length
            : Math.min(
                (long) BURST_GROWTH * length, (long) length * WANTED_LIFETIME_SECONDS / lifetime);
    return (int) Math.min(ChainTerms.MAX_LENGTH, Math.max(usual, wanted));
  }
}
