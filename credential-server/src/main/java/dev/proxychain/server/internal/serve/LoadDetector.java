package dev.proxychain.server.internal.serve;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Whether the server is under load: within the last minute, queries came fast or had to queue. */
final class LoadDetector {
  private static final Duration MEMORY = Duration.ofMinutes(1);
  private static final Duration LONG_WAIT = Duration.ofMillis(500);

  private final Clock clock;
  private final int busyRate;
  private long second;
  private long queries;
  private volatile Instant lastBusy = Instant.EPOCH;

  LoadDetector(Clock clock, int busyRate) {
    this.clock = clock;
    this.busyRate = busyRate;
  }

  synchronized void count(int more, Duration waited) {
    Instant now = clock.instant();
    queries = now.getEpochSecond() == second ? queries + more : more;
    second = now.getEpochSecond();
    if (queries >= busyRate || waited.compareTo(LONG_WAIT) > 0) {
      lastBusy = now;
    }
  }

  boolean isHigh() {
    // By distance, so that a clock stepped back does not prolong it.
    return Math.abs(clock.millis() - lastBusy.toEpochMilli()) < MEMORY.toMillis();
  }
}
