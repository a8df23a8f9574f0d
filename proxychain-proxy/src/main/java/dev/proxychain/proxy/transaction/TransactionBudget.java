package dev.proxychain.proxy.transaction;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.proxy.transport.Limits;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts what the transactions of all workers hold, against their limits. New requests and those
 * inside dialogs each have a pool, in which every party has a {@link FairShare}. Thread-safe.
 */
public final class TransactionBudget {
  private static final long POOL_BYTES = Heap.part(4);

  final AtomicInteger servers = new AtomicInteger();
  final AtomicInteger pendingClients = new AtomicInteger();
  // Each counts as at least this much, so that one measure keeps to the limits on their number too.
  final long serverBytes;
  final long pendingClientBytes;
  private final FairShare newRequests = new FairShare();
  private final FairShare inDialogs = new FairShare();

  /** What one request's transactions are charged to. */
  public record Share(FairShare pool, int party) {
    /** Returns whether it may start more, where nobody vouches for its sender. */
    public boolean hasRoomForStranger() {
      return pool.hasRoom(party, POOL_BYTES / 2);
    }

    /** The same for others, with the weight of {@link FairShare#hasRoom(int, long, int)}. */
    public boolean hasRoom(int weight) {
      return pool.hasRoom(party, POOL_BYTES, weight);
    }
  }

  public TransactionBudget(Limits limits) {
    this.serverBytes = POOL_BYTES / limits.maxTransactions() + 1;
    this.pendingClientBytes = POOL_BYTES / limits.maxBranches() + 1;
  }

  public Share shareOf(int party, boolean inDialog) {
    return new Share(inDialog ? inDialogs : newRequests, party);
  }

  public int serverTransactions() {
    return servers.get();
  }

  /** Returns how many client transactions still wait for a final response. */
  public int pendingClientTransactions() {
    return pendingClients.get();
  }

  public long heapBytes() {
    return newRequests.total() + inDialogs.total();
  }
}
