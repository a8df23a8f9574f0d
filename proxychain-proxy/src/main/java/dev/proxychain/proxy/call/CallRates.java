package dev.proxychain.proxy.call;

import dev.proxychain.internal.table.Heap;
import dev.proxychain.internal.table.RecentMap;

/** Counts the calls that each account has begun in the last minute. Thread-safe. */
final class CallRates {
  private static final int WINDOW_SECONDS = 60;
  private static final int MOST_BYTES_OF_ONE = 512;

  /** A ring of counts by the second. A token bucket would let twice the limit into one minute. */
  private static final class Window {
    final int[] counts = new int[WINDOW_SECONDS];
    long second;
    int total;

    Window(long second) {
      this.second = second;
    }

    void advanceTo(long now) {
      for (second = Math.max(second, now - WINDOW_SECONDS); second < now; second++) {
        int slot = Math.floorMod(second + 1, WINDOW_SECONDS);
        total -= counts[slot];
        counts[slot] = 0;
      }
    }
  }

  private final RecentMap<String, Window> windows =
      new RecentMap<>((int) (Heap.part(16) / MOST_BYTES_OF_ONE));

  /**
   * Counts a call, unless the account has reached its limit.
   *
   * @param nowMillis of a clock that never steps
   */
  synchronized boolean tryCount(String account, int limit, long nowMillis) {
    long second = Math.floorDiv(nowMillis, 1000);
    Window window = windows.touch(account);
    if (window == null) {
      window = new Window(second);
      windows.put(account, window);
    }
    window.advanceTo(second);
    if (window.total >= limit) {
      return false;
    }
    window.total++;
    window.counts[Math.floorMod(window.second, WINDOW_SECONDS)]++;
    return true;
  }
}
