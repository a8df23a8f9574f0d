package dev.proxychain.internal.log;

import dev.proxychain.internal.table.RateLimit;
import java.time.Duration;

/** Keeps a failure that every request meets from flooding the log. Thread-safe. */
public final class RepeatedFailures {
  private static final int MAX_KINDS = 64;

  private final RateLimit<Class<?>> logged = new RateLimit<>(1, Duration.ofSeconds(10), MAX_KINDS);

  /** Returns true for each class of exception at most once in 10 s. */
  public synchronized boolean isWorthLogging(Throwable failure) {
    return logged.tryCount(failure.getClass(), System.currentTimeMillis());
  }
}
