package dev.proxychain.server.internal.http;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads on which requests use the database. They are few, to leave the pool's connections to
 * the queries of proxies, and are not Jetty's, which interrupts its own and so would close H2's
 * file.
 *
 * <p>No token gets all of them, and its further requests wait in a queue of its own.
 */
final class Workers implements AutoCloseable {
  static final int THREADS_PER_TOKEN = 3;

  private static final Logger log = LoggerFactory.getLogger(Workers.class);
  private static final int THREADS = THREADS_PER_TOKEN + 1;
  private static final Duration MAX_WAIT = Duration.ofSeconds(5);
  private static final int STOP_SECONDS = 5;

  private record Task(Runnable work, CompletableFuture<?> result, long queuedNanos) {}

  private final ThreadPoolExecutor threads;
  private final Quota started = new Quota(THREADS_PER_TOKEN);
  private final Map<String, Deque<Task>> waiting = new HashMap<>();

  Workers(int maxQueued) {
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(maxQueued),
            new DefaultThreadFactory("admin", true));
  }

  /** Starts work that may finish later. The caller bounds how many a token has under way. */
  <T> CompletableFuture<T> submit(String token, Supplier<CompletableFuture<T>> work) {
    var result = new CompletableFuture<T>();
    var task = new Task(() -> relay(work.get(), result), result, System.nanoTime());
    if (admit(token, task)) {
      start(token, task);
    }
    return result;
  }

  private static <T> void relay(CompletableFuture<T> from, CompletableFuture<T> to) {
    var unused =
        from.handle(
            (value, thrown) ->
                thrown == null ? to.complete(value) : to.completeExceptionally(thrown));
  }

  private synchronized boolean admit(String token, Task task) {
    if (started.tryAcquire(token)) {
      return true;
    }
    waiting.computeIfAbsent(token, same -> new ArrayDeque<>()).add(task);
    return false;
  }

  /** Returns the task that takes the place of one that has ended, or gives the place up. */
  private synchronized @Nullable Task next(String token) {
    Deque<Task> queue = waiting.get(token);
    if (queue == null) {
      started.release(token);
      return null;
    }
    if (queue.size() == 1) {
      waiting.remove(token);
    }
    return queue.remove();
  }

  private void start(String token, @Nullable Task first) {
    for (Task task = first; task != null; task = next(token)) {
      Task chosen = task;
      try {
        threads.execute(() -> run(token, chosen));
        return;
      } catch (RejectedExecutionException e) {
        task.result().completeExceptionally(unavailable());
      }
    }
  }

  private void run(String token, Task task) {
    try {
      if (threads.isShutdown() || System.nanoTime() - task.queuedNanos() > MAX_WAIT.toNanos()) {
        throw unavailable();
      }
      task.work().run();
    } catch (Throwable thrown) {
      task.result().completeExceptionally(thrown);
    } finally {
      start(token, next(token));
    }
  }

  private static Problem unavailable() {
    return new Problem(
            HttpStatus.SERVICE_UNAVAILABLE_503,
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
