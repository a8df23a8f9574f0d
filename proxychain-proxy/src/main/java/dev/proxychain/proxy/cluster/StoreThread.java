package dev.proxychain.proxy.cluster;

import dev.proxychain.internal.log.Causes;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does one job on a connection of its own, and after any failure on a new one, until stopped. */
final class StoreThread {
  private static final Logger log = LoggerFactory.getLogger(StoreThread.class);
  private static final long RETRY_MILLIS = 500;

  /** Work that never ends. */
  interface Job {
    /** Does the next piece, or waits a moment for one. Returns whether it is up to date. */
    boolean step(RedisClusterCommands<String, byte[]> redis)
        throws IOException, GeneralSecurityException, InterruptedException;

    /** Does what cannot wait for the store to come back. */
    default void withoutStore() {}
  }

  private final String verb;
  private final Job job;
  private final Connector connector;
  private final Counter errors;
  private final Thread thread;
  private final CountDownLatch settled = new CountDownLatch(1);
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean working;
  private volatile boolean stopped;
  private boolean warned;

  /** Takes what the job does to the store, as in "Cannot read the store". */
  StoreThread(String verb, Job job, Connector connector, Counter errors) {
    this.verb = verb;
    this.job = job;
    this.connector = connector;
    this.errors = errors;
    this.thread = new Thread(this::run, "location-" + verb);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  boolean isWorking() {
    return working;
  }

  /** Waits until the job is first up to date, or has first failed. */
  boolean awaitSettled(Duration limit) throws InterruptedException {
    return settled.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void run() {
    try {
      while (!stopped) {
        try (Connector.Connection connection = connector.connect()) {
          while (!stopped) {
            onProgress(job.step(connection.commands()));
          }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
          if (!stopped) {
            onFailure(e);
            Thread.sleep(RETRY_MILLIS);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      ended.complete(null);
    }
  }

  private void onProgress(boolean upToDate) {
    working = true;
    if (upToDate) {
      settled.countDown();
    }
    if (warned) {
      warned = false;
      log.info("Can {} the location store again", verb);
    }
  }

  private void onFailure(Exception failure) {
    working = false;
    errors.increment();
    if (!warned) {
      warned = true;
      log.warn("Cannot {} the location store, and will keep trying: {}", verb, describe(failure));
    }
    settled.countDown();
    job.withoutStore();
  }

  /** Lettuce says "Unable to connect" on the outside, and why at the root. */
  private static String describe(Throwable failure) {
    Throwable[] others = failure.getSuppressed();
    Throwable cause = others.length > 0 ? others[0] : failure.getCause();
    return cause == null ? Causes.describe(failure) : describe(cause);
  }

  /** Lets the present step end, since Lettuce would go on with an interrupted one by itself. */
  CompletableFuture<?> stop() {
    stopped = true;
    return ended;
  }
}
