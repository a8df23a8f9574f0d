package dev.proxychain.proxy.service;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.proxy.transport.Worker;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The requests of one kind that wait for their turn or for a certificate. Each is worked on by the
 * thread that read it, since a hand-over would cost as much as a signature.
 */
final class Backlog {
  // One caller may be all of a carrier's calls, and can have three quarters.
  private static final int CALLER_WEIGHT = 3;

  private final FairShare shares = new FairShare();
  private final int capacity;
  private final Counter shed;

  Backlog(String step, int capacity, MeterRegistry metrics) {
    this.capacity = capacity;
    this.shed = metrics.counter("proxychain.identity.shed", "step", step);
    Gauge.builder("proxychain.identity.backlog", shares::total).tag("step", step).register(metrics);
  }

  /**
   * Queues work behind what the thread has read so far, and delivers its result on that thread.
   *
   * @param unavailable the result if there is no room, or if the work fails
   */
  <T> void run(
      InetAddress caller,
      Executor thread,
      Supplier<CompletableFuture<T>> work,
      Supplier<T> unavailable,
      Consumer<T> deliver) {
    int party = FairShare.partyOf(caller);
    if (!shares.hasRoom(party, capacity, CALLER_WEIGHT)) {
      shed.increment();
      deliver.accept(unavailable.get());
      return;
    }
    shares.add(party, 1);
    thread.execute(
        () -> {
          CompletableFuture<T> result =
              CompletableFuture.completedFuture(work)
                  .thenCompose(Supplier::get)
                  .exceptionally(
                      fault -> {
                        Worker.report(fault instanceof Exception e ? e : new Exception(fault));
                        return unavailable.get();
                      });
          var unused =
              result
                  .thenAcceptAsync(deliver, result.isDone() ? Runnable::run : thread)
                  .whenComplete((done, stopping) -> shares.add(party, -1));
        });
  }

  boolean isEmpty() {
    return shares.total() == 0;
  }
}
