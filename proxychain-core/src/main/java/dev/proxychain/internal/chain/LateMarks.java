package dev.proxychain.internal.chain;

import java.util.BitSet;

/** The indexes that the counter has skipped, whose requests may still be on their way. */
final class LateMarks {
  private static final long LIFETIME_MILLIS = 4_000;

  // A ring: an index shares its bit with the one that left the window to make room for it.
  private final BitSet ring = new BitSet(LiveChain.WINDOW);
  private long lastSetMillis;

  /** Records that {@code accepted} was taken while the counter stood at {@code counter}. */
  void advance(int counter, int accepted, long nowMillis) {
    clear(accepted);
    for (int skipped = accepted + 1; skipped <= counter; skipped++) {
      ring.set(skipped % LiveChain.WINDOW);
      lastSetMillis = nowMillis;
    }
  }

  boolean has(int index, int counter) {
    return index > counter
        && index - counter <= LiveChain.WINDOW
        && ring.get(index % LiveChain.WINDOW);
  }

  void clear(int index) {
    ring.clear(index % LiveChain.WINDOW);
  }

  boolean isOver(long nowMillis) {
    // The absolute value keeps a clock that was set back from prolonging the marks.
    return ring.isEmpty() || Math.abs(nowMillis - lastSetMillis) > LIFETIME_MILLIS;
  }
}
