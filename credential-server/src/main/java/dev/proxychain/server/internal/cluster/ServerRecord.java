package dev.proxychain.server.internal.cluster;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A process of {@code serve}, as it last described itself.
 *
 * @param id random, and so never that of an earlier process
 * @param name the first host of its certificate, and its port
 * @param problem why it is not ready, or empty
 * @param proxies how many are connected to it
 * @param adminExpiry of the admin API's certificate, or null if it has none
 */
public record ServerRecord(
    long id,
    String name,
    Instant started,
    Instant seen,
    boolean stopped,
    String problem,
    int proxies,
    Instant expiry,
    @Nullable Instant adminExpiry) {

  /** How often a server describes itself. */
  public static final Duration INTERVAL = Duration.ofSeconds(2);

  /** After this long a server counts as gone, and a message to one as void. */
  static final Duration MAX_SILENCE = Duration.ofSeconds(10);

  public boolean isRunning(Instant now) {
    return !stopped && seen.plus(MAX_SILENCE).isAfter(now);
  }
}
