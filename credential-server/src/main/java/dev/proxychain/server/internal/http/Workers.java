package dev.proxychain.server.internal.http;

import org.eclipse.jetty.http.HttpStatus;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;

/**
 * The threads on which requests use the database. They are few, to leave the pool's connections to
 * the queries of proxies, and are not Jetty's, which interrupts its own and so would close H2's file.
 */
final class Workers implements AutoCloseable {
  static final int THREADS = 3;

  private static final Logger log = LoggerFactory.getLogger(Workers.class);
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);
  private static final int STOP_SECONDS = 5;

  private final ThreadPoolExecutor threads;

  Workers(int maxWaiting) {
    threads = new ThreadPoolExecutor(THREADS, THREADS, 0, TimeUnit.SECONDS,
        new ArrayBlockingQueue<>(maxWaiting), new DefaultThreadFactory("admin", true));
  }

  <T> CompletableFuture<T> submit(Supplier<T> work) {
    long queued = System.nanoTime();
    try {
      return CompletableFuture.supplyAsync(() -> {
            if (threads.isShutdown() || System.nanoTime() - queued > MAX_WAIT.toNanos()) {
              throw unavailable();
            }
            return work.get();
          }, threads);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(unavailable());
    }
  }

  private static Problem unavailable() {
    return new Problem(HttpStatus.SERVICE_UNAVAILABLE_503,
            "The server is busy or stopping, and has not started on this request. Send it again.")
        .retryAfter(Duration.ZERO);
  }

  /** Finishes the requests that have started, and turns the others away. */
  @Override
  public void close() {
    threads.shutdown();
    try {
      if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        log.warn("Stopping while admin requests still wait for the database");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
