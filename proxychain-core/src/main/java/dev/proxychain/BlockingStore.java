package dev.proxychain;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;

/** Runs an application's blocking look-ups on its executor. */
final class BlockingStore implements AccountStore {
  // The executor's queue may have no bound, and a database that hangs never empties it.
  private static final int MAX_WAITING = 10_000;

  /** A result that only one caller holds, who may therefore cancel it. */
  static final class Result extends CompletableFuture<Optional<Account>> {}

  private final BlockingLookup lookup;
  private final Executor executor;
  private final Semaphore places = new Semaphore(MAX_WAITING);

  BlockingStore(BlockingLookup lookup, Executor executor) {
    this.lookup = lookup;
    this.executor = executor;
  }

  @Override
  public CompletionStage<Optional<Account>> find(String username) {
    if (!places.tryAcquire()) {
      return CompletableFuture.failedFuture(
          new RejectedExecutionException("Too many look-ups wait for the account store"));
    }
    try {
      // This skips the look-up if the result is cancelled by then.
      return new Result().completeAsync(() -> run(username), this::enqueue);
    } catch (RejectedExecutionException e) {
      places.release();
      return CompletableFuture.failedFuture(e);
    }
  }

  private void enqueue(Runnable task) {
    executor.execute(
        () -> {
          places.release();
          task.run();
        });
  }

  private Optional<Account> run(String username) {
    try {
      return lookup.find(username);
    } catch (Exception e) {
      // An interrupt too, as in a FutureTask: it has ended this task, and the thread is not ours.
      throw new CompletionException(e);
    }
  }
}
