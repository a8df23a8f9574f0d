package dev.proxychain.proxy.transport;

import dev.proxychain.internal.table.Heap;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes of the messages that connections have begun and not finished. */
final class ReceiveBudget {
  // So that a usual message gets through, whatever other connections hold.
  static final int FREE_PER_CONNECTION = 4096;
  static final long TOTAL = Heap.part(8);

  private final AtomicLong total = new AtomicLong();

  /** One connection's part. Only its event loop uses it. */
  final class Share {
    private int counted;

    /** Counts this in place of what it held before. Returns false if there is no room for it. */
    boolean hold(int bytes) {
      int more = Math.max(0, bytes - FREE_PER_CONNECTION) - counted;
      counted += more;
      return more == 0 || total.addAndGet(more) <= TOTAL || more < 0;
    }

    void release() {
      hold(0);
    }
  }
}
