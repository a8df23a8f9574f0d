package dev.proxychain.proxy.transport;

import java.time.Duration;

/**
 * How much a proxy takes on.
 *
 * @param maxMessageBytes a longer message gets 513
 * @param maxConnections accepted connections; one source may hold half of them
 * @param idleTimeout for a connection that carries neither a registration nor a recent call
 * @param maxBacklog messages waiting for one worker, beyond which new requests get 503
 * @param maxTransactions server transactions, beyond which requests get 503
 */
public record Limits(
    int maxMessageBytes,
    int maxConnections,
    Duration idleTimeout,
    int maxBacklog,
    int maxTransactions) {
  public static final Limits DEFAULT =
      new Limits(32 * 1024, 20_000, Duration.ofMinutes(5), 4096, 1_000_000);

  public Limits {
    if (maxMessageBytes < 1500 || maxMessageBytes > 1 << 20) {
      throw new IllegalArgumentException("--max-message is from 1500 to 1048576 bytes");
    }
    if (maxConnections < 2 || maxBacklog < 1 || maxTransactions < 1 || idleTimeout.toMillis() < 1) {
      throw new IllegalArgumentException(
          "--max-connections is at least 2, and the other limits and time-outs at least 1");
    }
  }

  /**
   * Returns the most client transactions that wait for a response. Each keeps its whole request.
   */
  public int maxBranches() {
    return Math.max(100, maxTransactions / 10);
  }
}
