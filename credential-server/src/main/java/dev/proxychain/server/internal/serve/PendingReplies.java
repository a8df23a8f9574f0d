package dev.proxychain.server.internal.serve;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Replies that are waited for, each by its id and for a limited time. Thread-safe. */
final class PendingReplies<T> {
  private static final int MAX_OPEN = 256;

  private final Duration timeout;
  private final T missing;
  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<Integer, CompletableFuture<T>> open = new ConcurrentHashMap<>();

  /**
   * @param missing stands for a reply that does not come, or that there is no room to wait for
   */
  PendingReplies(Duration timeout, T missing) {
    this.timeout = timeout;
    this.missing = missing;
  }

  /** Sends a question with a new id, and returns its reply. */
  CompletableFuture<T> ask(IntConsumer send) {
    if (open.size() >= MAX_OPEN) {
      return completedFuture(missing);
    }
    int id = lastId.incrementAndGet();
    var reply = new CompletableFuture<T>();
    open.put(id, reply);
    CompletableFuture<T> result =
        reply
            .completeOnTimeout(missing, timeout.toMillis(), TimeUnit.MILLISECONDS)
            .whenComplete((any, never) -> open.remove(id, reply));
    send.accept(id);
    return result;
  }

  /** Ignores a reply that nobody waits for. */
  void complete(int id, T reply) {
    CompletableFuture<T> waiting = open.get(id);
    if (waiting != null) {
      waiting.complete(reply);
    }
  }
}
