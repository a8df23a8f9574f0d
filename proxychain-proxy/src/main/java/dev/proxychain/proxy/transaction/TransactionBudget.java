package dev.proxychain.proxy.transaction;

import dev.proxychain.internal.table.Heap;
import dev.proxychain.proxy.transport.Limits;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what the transactions of all workers hold, against their limits. Thread-safe. */
public final class TransactionBudget {
  private final Limits limits;
  final AtomicInteger servers = new AtomicInteger();
  final AtomicInteger pendingClients = new AtomicInteger();
  final AtomicLong heapBytes = new AtomicLong();

  public TransactionBudget(Limits limits) {
    this.limits = limits;
  }

  public int serverTransactions() {
    return servers.get();
  }

  /** Returns how many client transactions still wait for a final response. */
  public int pendingClientTransactions() {
    return pendingClients.get();
  }

  public long heapBytes() {
    return heapBytes.get();
  }

  /** Returns whether there is no room for another transaction. Calls in progress have more. */
  public boolean isSpent(boolean inDialog) {
    long share = inDialog ? 2 : 1;
    return servers.get() >= share * limits.maxTransactions()
        || pendingClients.get() >= share * limits.maxBranches()
        || heapBytes.get() >= Heap.part(inDialog ? 2 : 3);
  }
}
