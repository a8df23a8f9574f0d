package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.table.RateLimit;
import java.time.Duration;
import org.slf4j.Logger;

/** Logs a warning that may come in floods: ten at once, then one a second. Thread-safe. */
final class RateLimitedLog {
  private final Logger log;
  private final RateLimit<Logger> limit = new RateLimit<>(10, Duration.ofSeconds(1), 1);

  RateLimitedLog(Logger log) {
    this.log = log;
  }

  void warn(String message) {
    if (limit.tryCount(log, System.currentTimeMillis())) {
      log.warn(message);
    }
  }
}
