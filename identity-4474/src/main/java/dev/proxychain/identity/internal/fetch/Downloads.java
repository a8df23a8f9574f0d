package dev.proxychain.identity.internal.fetch;

import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.sip.Syntax;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Gives each fetch a thread of its own. One whose host is busy waits for that host alone, for no
 * longer than a fetch may take.
 */
public final class Downloads {
  /** How many fetches may be under way in all and for one host, and may wait for one host. */
  public record Places(int inAll, int perHost, int waitingPerHost) {}

  private static final int MAX_WAITING = 1024;

  private record Waiter(String host, CompletableFuture<Void> turn) {}

  private final HttpGet get;
  private final Duration timeout;
  private final Places places;
  // The limits in places bound the number of threads.
  private final Executor threads = Executors.newCachedThreadPool(Workers.daemons("identity-fetch"));
  private final Map<String, Integer> runningByHost = new HashMap<>();
  private final Queue<Waiter> waiting = new ArrayDeque<>();
  private int running;

  public Downloads(HttpGet get, Duration timeout, Places places) {
    this.get = get;
    this.timeout = timeout;
    this.places = places;
  }

  public CompletableFuture<Download> start(URI url, HttpGet.Limits limits) {
    String host = Syntax.lowerCase(String.valueOf(url.getHost()));
    return awaitTurn(host).thenCompose(turn -> run(host, url, limits));
  }

  private CompletableFuture<Download> run(String host, URI url, HttpGet.Limits limits) {
    var deadline = new Deadline(timeout);
    return CompletableFuture.supplyAsync(() -> download(host, url, limits, deadline), threads)
        .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
        .exceptionallyCompose(
            error -> {
              deadline.expire();
              return CompletableFuture.failedFuture(
                  error instanceof TimeoutException ? Deadline.timedOut() : error);
            });
  }

  /** Keeps its place until it really ends, since nothing can interrupt a name lookup. */
  private Download download(String host, URI url, HttpGet.Limits limits, Deadline deadline) {
    try {
      return get.fetch(url, limits, deadline);
    } catch (IOException e) {
      throw new CompletionException(e);
    } finally {
      Waiter next = leave(host);
      if (next != null) {
        next.turn().complete(null);
      }
    }
  }

  private synchronized CompletableFuture<Void> awaitTurn(String host) {
    if (enter(host)) {
      return CompletableFuture.completedFuture(null);
    }
    long ahead = waiting.stream().filter(other -> other.host().equals(host)).count();
    if (waiting.size() >= MAX_WAITING || ahead >= places.waitingPerHost()) {
      return CompletableFuture.failedFuture(busy());
    }
    var waiter = new Waiter(host, new CompletableFuture<>());
    waiting.add(waiter);
    CompletableFuture.delayedExecutor(timeout.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
        .execute(
            () -> {
              if (giveUp(waiter)) {
                waiter.turn().completeExceptionally(busy());
              }
            });
    return waiter.turn();
  }

  private synchronized boolean giveUp(Waiter waiter) {
    return waiting.remove(waiter);
  }

  private synchronized boolean enter(String host) {
    if (running >= places.inAll() || runningByHost.getOrDefault(host, 0) >= places.perHost()) {
      return false;
    }
    running++;
    runningByHost.merge(host, 1, Integer::sum);
    return true;
  }

  /** Frees a place, and returns whoever has taken it. */
  private synchronized @Nullable Waiter leave(String host) {
    running--;
    runningByHost.computeIfPresent(host, (unused, count) -> count == 1 ? null : count - 1);
    for (var all = waiting.iterator(); all.hasNext(); ) {
      Waiter next = all.next();
      if (enter(next.host())) {
        all.remove();
        return next;
      }
    }
    return null;
  }

  private static RejectedExecutionException busy() {
    return new RejectedExecutionException("too many fetches are under way");
  }
}
