package dev.proxychain.servlet.internal;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of one decision on the container's own thread, until a deadline. Later steps are
 * rejected, so that a request which has had its 503 spends nothing; its fetch still fills the
 * cache.
 */
public final class InlineExecutor implements Executor {
  // A decision has one step outstanding at most.
  private @Nullable Runnable step;
  private boolean closed;

  @Override
  public synchronized void execute(Runnable next) {
    if (closed) {
      throw new RejectedExecutionException("The request could not wait for its credential");
    }
    step = next;
    notifyAll();
  }

  /** Runs steps until the decision is made or the time is up. */
  public void runUntilDone(Future<?> decision, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!decision.isDone()) {
      Runnable next = takeOrClose(deadline);
      if (next == null) {
        return;
      }
      next.run();
    }
  }

  private synchronized @Nullable Runnable takeOrClose(long deadline) {
    try {
      while (step == null && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Runnable next = step;
    step = null;
    closed = next == null;
    return next;
  }
}
