package dev.proxychain.proxy.transport;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the bytes that wait for peers to read them, beyond what the kernel has taken. */
final class SendBudget {
  static final int PER_CONNECTION = 2 << 20;
  static final long TOTAL = Math.min(64L << 20, Heap.part(8));

  private final FairShare sources = new FairShare();

  /** One connection's part. */
  final class Share {
    private final AtomicInteger unsent = new AtomicInteger();
    private final int party;

    Share(int party) {
      this.party = party;
    }

    /**
     * Counts a message until it is {@linkplain #release released}. Returns false if the peer has
     * stalled: it is far behind, or behind at all while its address has used up its share.
     */
    boolean reserve(int bytes) {
      int before = unsent.getAndAdd(bytes);
      sources.add(party, bytes);
      boolean scarce = !sources.hasRoom(party, TOTAL);
      return before + bytes <= PER_CONNECTION && !(scarce && before > 0);
    }

    void release(int bytes) {
      unsent.addAndGet(-bytes);
      sources.add(party, -bytes);
    }
  }
}
