package dev.proxychain.proxy.forward;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a {@link RequestFilter}, which may throw, fail or never complete, for one worker. */
public final class FilterRunner {
  private static final Logger log = LoggerFactory.getLogger(FilterRunner.class);
  private static final long TIMEOUT_MILLIS = 10_000;
  private static final long EMERGENCY_TIMEOUT_MILLIS = 500;
  private static final Optional<RoutingDecision.Reply> FAILED =
      Optional.of(RoutingDecision.Reply.unavailable(Reason.INTERNAL_ERROR, Duration.ofSeconds(5)));

  private final RequestFilter filter;
  private final Executor worker;

  public FilterRunner(RequestFilter filter, Executor worker) {
    this.filter = filter;
    this.worker = worker;
  }

  public boolean appliesTo(SipRequest request, Admission admission) {
    return filter != RequestFilter.NONE && !admission.isFiltered() && !request.followsInvite();
  }

  /** Completes on any thread, and never exceptionally. */
  public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
      SipRequest request, Admission admission) {
    return guarded(
        () -> filter.filter(request, admission),
        () -> mustPass(request, admission) ? EMERGENCY_TIMEOUT_MILLIS : TIMEOUT_MILLIS,
        FAILED);
  }

  /** See {@link RequestFilter#mustPass}. */
  public boolean mustPass(SipRequest request, Admission admission) {
    return filter.mustPass(request, admission);
  }

  /** Tells {@code then}, later and on the worker, whether to send the request again. */
  void amendAfter(
      SipResponse refusal, SipRequest request, Admission admission, Consumer<Boolean> then) {
    var unused =
        guarded(
                () -> filter.amendAfter(refusal.status(), refusal.reason(), request, admission),
                () -> TIMEOUT_MILLIS,
                false)
            .thenAccept(again -> worker.execute(() -> then.accept(again)));
  }

  private static <T> CompletableFuture<T> guarded(
      Supplier<CompletableFuture<T>> step, LongSupplier timeoutMillis, T fallback) {
    CompletableFuture<T> result = completedFuture(step).thenCompose(Supplier::get);
    return (result.isDone() ? result : result.orTimeout(timeoutMillis.getAsLong(), MILLISECONDS))
        .exceptionally(
            failure -> {
              log.warn("A request filter failed: {}", Causes.describe(failure));
              return fallback;
            });
  }
}
