package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Threads that may use the database. They are never interrupted, which would close H2's file. Each
 * caller keeps at most one task waiting, so the number of connections bounds the queue.
 */
final class Pool implements Executor, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Pool.class);
  private static final int STOP_SECONDS = 2;

  private final String name;
  private final ScheduledThreadPoolExecutor threads;

  Pool(String name, int size) {
    this.name = name;
    this.threads =
        new ScheduledThreadPoolExecutor(
            size, new DefaultThreadFactory(name, true), new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public void execute(Runnable task) {
    threads.execute(logged(name, task));
  }

  /** Runs the task after each pause, also after it has failed. */
  void repeat(String what, Duration pause, Runnable task) {
    long millis = pause.toMillis();
    var unused =
        threads.scheduleWithFixedDelay(logged(what, task), millis, millis, TimeUnit.MILLISECONDS);
  }

  static Runnable logged(String what, Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (Failure | UncheckedIOException e) {
        log.warn("{}: {}", what, Causes.describe(e));
      } catch (RuntimeException e) {
        log.error("{}: an unexpected failure", what, e);
      }
    };
  }

  @Override
  public void close() {
    threads.shutdown();
    try {
      if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        log.warn("Stopping while {} threads still wait for the database", name);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
