package dev.proxychain.proxy.transport;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;

/** Counts the bytes of the messages that connections have begun and not finished. */
final class ReceiveBudget {
  // So that a usual message gets through, whatever other connections hold.
  static final int FREE_PER_CONNECTION = 4096;
  static final long TOTAL = Heap.part(8);

  private final FairShare sources = new FairShare();

  /** One connection's part. Only its event loop uses it. */
  final class Share {
    private final int party;
    private int counted;

    Share(int party) {
      this.party = party;
    }

    /** Counts this in place of what it held before. Returns false if there is no room for it. */
    boolean hold(int bytes) {
      int more = Math.max(0, bytes - FREE_PER_CONNECTION) - counted;
      counted += more;
      if (more != 0) {
        sources.add(party, more);
      }
      return more <= 0 || sources.hasRoom(party, TOTAL);
    }

    void release() {
      hold(0);
    }
  }
}
