package dev.proxychain.internal.agent;

import dev.proxychain.internal.table.RecentMap;
import java.util.function.Supplier;

/**
 * How often an account has answered each recent nonce. A server may repeat a nonce in a new
 * challenge, and takes a count that it has seen for a replay (RFC 7616 section 3.4). Thread-safe.
 */
public final class NonceCounts {
  private static final int MAX_NONCES = 32;

  /** The answers to one nonce. */
  final class Counter {
    // One for all of them, because -sess binds HA1 to the first one sent.
    final String clientNonce = clientNonces.get();
    private final String nonce;
    private int count;

    private Counter(String nonce) {
      this.nonce = nonce;
    }

    int next() {
      synchronized (NonceCounts.this) {
        // A nonce in use is not forgotten, however many others came since its challenge.
        counters.put(nonce, this);
        return ++count;
      }
    }
  }

  private final RecentMap<String, Counter> counters = new RecentMap<>(MAX_NONCES);
  private final Supplier<String> clientNonces;

  public NonceCounts(Supplier<String> clientNonces) {
    this.clientNonces = clientNonces;
  }

  synchronized Counter of(String nonce) {
    Counter counter = counters.touch(nonce);
    if (counter == null) {
      counter = new Counter(nonce);
      counters.put(nonce, counter);
    }
    return counter;
  }
}
