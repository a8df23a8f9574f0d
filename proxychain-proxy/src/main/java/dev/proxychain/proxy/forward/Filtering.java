package dev.proxychain.proxy.forward;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.routing.RequestFilter;
import dev.proxychain.proxy.transport.Worker;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a {@link RequestFilter}, which may throw, fail, or never complete. */
public final class Filtering {
  private static final Logger log = LoggerFactory.getLogger(Filtering.class);
  private static final long TIMEOUT_SECONDS = 10;

  private Filtering() {}

  /** Gives {@code then} the result, or else the fallback, later on the SIP thread. */
  public static <T> void call(
      Worker thread, Supplier<CompletableFuture<T>> step, T fallback, Consumer<T> then) {
    var unused =
        completedFuture(step)
            .thenCompose(Supplier::get)
            .orTimeout(TIMEOUT_SECONDS, SECONDS)
            .exceptionally(
                failure -> {
                  log.warn("A request filter failed: {}", Causes.describe(failure));
                  return fallback;
                })
            .thenAccept(result -> thread.execute(() -> then.accept(result)));
  }
}
