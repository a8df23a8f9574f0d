package dev.proxychain.identity.internal.fetch;

import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.sip.Syntax;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Gives each fetch a thread of its own and no queue, so that none waits behind a slow host. */
public final class Downloads {
  private final HttpGet get;
  private final Duration timeout;
  private final int maxInAll;
  private final int maxPerHost;
  // Bounded by maxInAll.
  private final Executor threads = Executors.newCachedThreadPool(Workers.daemons("identity-fetch"));
  private final Map<String, Integer> runningByHost = new HashMap<>();
  private int running;

  public Downloads(HttpGet get, Duration timeout, int maxInAll, int maxPerHost) {
    this.get = get;
    this.timeout = timeout;
    this.maxInAll = maxInAll;
    this.maxPerHost = maxPerHost;
  }

  public CompletableFuture<byte[]> start(URI url, HttpGet.Limits limits) {
    String host = Syntax.lowerCase(String.valueOf(url.getHost()));
    if (!enter(host)) {
      return CompletableFuture.failedFuture(
          new RejectedExecutionException("too many fetches are under way"));
    }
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
  private byte[] download(String host, URI url, HttpGet.Limits limits, Deadline deadline) {
    try {
      return get.fetch(url, limits, deadline);
    } catch (IOException e) {
      throw new CompletionException(e);
    } finally {
      leave(host);
    }
  }

  private synchronized boolean enter(String host) {
    if (running >= maxInAll || runningByHost.getOrDefault(host, 0) >= maxPerHost) {
      return false;
    }
    running++;
    runningByHost.merge(host, 1, Integer::sum);
    return true;
  }

  private synchronized void leave(String host) {
    running--;
    runningByHost.computeIfPresent(host, (unused, count) -> count == 1 ? null : count - 1);
  }
}
