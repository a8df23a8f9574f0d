package dev.proxychain.identity.internal.task;

import dev.proxychain.identity.IdentityFailure.Kind;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Holds results back until a minimum time has passed, without holding a thread. */
public final class Pacer {
  private static final int MAX_HELD = 16_384;

  private final boolean enabled;
  private final Executor afterMinimum;
  private final Semaphore room = new Semaphore(MAX_HELD);

  public Pacer(Duration minimum, Workers workers) {
    this.enabled = !minimum.isZero();
    this.afterMinimum =
        CompletableFuture.delayedExecutor(
            minimum.toNanos(), TimeUnit.NANOSECONDS, workers::runSomewhere);
  }

  /**
   * Starts the work unless too many results are held. A refusal before it starts reveals nothing.
   */
  public <T> CompletableFuture<T> pace(
      Supplier<CompletableFuture<T>> work, Function<Refusal, T> whenFull) {
    if (!enabled) {
      return work.get();
    }
    if (!room.tryAcquire()) {
      return CompletableFuture.completedFuture(
          whenFull.apply(new Refusal(Kind.UNAVAILABLE, "Too many verdicts are being held back")));
    }
    CompletableFuture<Void> minimum = CompletableFuture.runAsync(room::release, afterMinimum);
    return work.get().thenCombine(minimum, (result, elapsed) -> result);
  }
}
