package dev.proxychain.identity.internal.task;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.internal.table.FairShare;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs public-key operations on the application's executor, or on a bounded pool of our own. */
public final class Workers implements AutoCloseable {
  private static final int QUEUE_LENGTH = 1024;

  private final Executor executor;
  private final @Nullable ExecutorService own;
  private final FairShare shares = new FairShare();

  public Workers(String name, @Nullable Executor given) {
    if (given != null) {
      this.own = null;
      this.executor = given;
    } else {
      int cores = Runtime.getRuntime().availableProcessors();
      var queue = new ArrayBlockingQueue<Runnable>(QUEUE_LENGTH);
      this.own = new ThreadPoolExecutor(cores, cores, 0, TimeUnit.SECONDS, queue, daemons(name));
      this.executor = own;
    }
  }

  public static ThreadFactory daemons(String name) {
    var count = new AtomicInteger();
    return task -> {
      var thread = new Thread(task, name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Returns the task's result, which fails at once if the pool is full or closed. */
  public <T> CompletableFuture<T> submit(Callable<T> task) {
    var result = new CompletableFuture<T>();
    try {
      executor.execute(
          () -> {
            try {
              result.complete(task.call());
            } catch (Throwable e) {
              // Even after an Error, such as a provider's failed native call, a caller is waiting.
              result.completeExceptionally(e);
            }
          });
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(
          new Refusal(Kind.UNAVAILABLE, "The signature pool is full or closed"));
    }
    return result;
  }

  /**
   * The same, but one party cannot fill our own pool for the others.
   *
   * @param weight more than 1 for a party that stands for many
   */
  public <T> CompletableFuture<T> submitFor(int party, int weight, Callable<T> task) {
    if (own == null) {
      return submit(task);
    }
    if (!shares.hasRoom(party, QUEUE_LENGTH, weight)) {
      return CompletableFuture.failedFuture(
          new Refusal(Kind.UNAVAILABLE, "The sender's share of the signature pool is full"));
    }
    shares.add(party, 1);
    return submit(task).whenComplete((result, error) -> shares.add(party, -1));
  }

  /** Runs a short task that must not be dropped: on the pool if it has room, else right here. */
  void runSomewhere(Runnable task) {
    try {
      executor.execute(task);
    } catch (RejectedExecutionException e) {
      task.run();
    }
  }

  @Override
  public void close() {
    if (own != null) {
      own.shutdown();
    }
  }
}
