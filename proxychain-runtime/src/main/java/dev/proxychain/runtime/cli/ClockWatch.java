package dev.proxychain.runtime.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executors;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a step of the system's clock, which moves every expiry with it. */
final class ClockWatch implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(ClockWatch.class);

  // A pause between the readings of the two clocks must not look like a step.
  private static final long LEAST_STEP_MILLIS = 2000;

  private final LongSupplier wallMillis;
  private final LongSupplier steadyMillis;
  private long offset;

  ClockWatch(LongSupplier wallMillis, LongSupplier steadyMillis) {
    this.wallMillis = wallMillis;
    this.steadyMillis = steadyMillis;
    this.offset = wallMillis.getAsLong() - steadyMillis.getAsLong();
  }

  /** Watches until the result is closed. */
  static AutoCloseable start() {
    var thread = Executors.newScheduledThreadPool(1, new DefaultThreadFactory("clock-watch", true));
    var watch = new ClockWatch(System::currentTimeMillis, () -> System.nanoTime() / 1_000_000);
    var unused = thread.scheduleWithFixedDelay(watch, 1, 1, SECONDS);
    return thread::shutdownNow;
  }

  @Override
  public void run() {
    long step = stepMillis();
    if (step != 0) {
      log.warn(
          "The clock has stepped {} by {} s. Credentials and registrations expire by it.",
          step > 0 ? "forward" : "back",
          Math.round(Math.abs(step) / 1000.0));
    }
  }

  /** Returns how far it has stepped since the last call, or 0. */
  long stepMillis() {
    long before = offset;
    offset = wallMillis.getAsLong() - steadyMillis.getAsLong();
    return Math.abs(offset - before) < LEAST_STEP_MILLIS ? 0 : offset - before;
  }
}
