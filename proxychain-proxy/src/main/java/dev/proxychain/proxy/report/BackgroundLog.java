package dev.proxychain.proxy.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Writes the lines that a sender can cause, so that a slow log delays no call. Thread-safe. */
public final class BackgroundLog {
  private static final int MAX_LINES = 4096;

  // Its thread ends when it is idle, so it needs no closing.
  private final ThreadPoolExecutor thread;
  private final Counter dropped;

  public BackgroundLog(MeterRegistry metrics) {
    Counter lost = metrics.counter("proxychain.proxy.log.dropped");
    this.dropped = lost;
    this.thread =
        new ThreadPoolExecutor(
            1,
            1,
            10,
            SECONDS,
            new LinkedBlockingQueue<>(MAX_LINES),
            new DefaultThreadFactory("sip-log", true),
            (line, full) -> lost.increment());
    thread.allowCoreThreadTimeOut(true);
  }

  public void write(Runnable line) {
    thread.execute(line);
  }

  /** Counts a line that was left out to keep the log readable. */
  void skip() {
    dropped.increment();
  }
}
