package dev.proxychain.client.internal.connection;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queries that have no answer yet. They outlive a connection, and are sent again on the next.
 * Any thread may add one and read the counts; the rest is for the event loop.
 */
public final class OpenQueries {
  // Time for one server to be given up on, for a second to be, and for a third to answer.
  private static final int TIMEOUTS_TO_LIVE = 3;

  private static final class Open {
    final Query query;
    final CompletableFuture<Grant> result = new CompletableFuture<>();
    final long askedNanos = System.nanoTime();
    int id;
    boolean sent;
    long sentNanos;

    Open(Query query) {
      this.query = query;
    }
  }

  private final Duration timeout;
  private final Semaphore room = new Semaphore(Wire.MAX_OPEN_QUERIES);
  private final Queue<Open> unseen = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean wakeUpPending = new AtomicBoolean();
  private final AtomicLong answered = new AtomicLong();
  private final AtomicLong answerNanos = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();

  // Both oldest first.
  private final Map<Integer, Open> byId = new LinkedHashMap<>();
  private final Set<Open> unsent = new LinkedHashSet<>();
  private int lastId;

  OpenQueries(Duration timeout) {
    this.timeout = timeout;
  }

  public long answered() {
    return answered.get();
  }

  public Duration answerTime() {
    return Duration.ofNanos(answerNanos.get());
  }

  public long failed() {
    return failed.get();
  }

  CompletableFuture<Grant> add(Query query) {
    if (!room.tryAcquire()) {
      failed.incrementAndGet();
      return CompletableFuture.failedFuture(
          new IOException(Wire.MAX_OPEN_QUERIES + " queries are waiting for a credential server"));
    }
    var open = new Open(query);
    unseen.add(open);
    return open.result;
  }

  /** Returns whether the caller must have the event loop {@link #collect}. */
  boolean takeWakeUp() {
    return !wakeUpPending.getAndSet(true);
  }

  void collect() {
    drain(
        open -> {
          open.id = ++lastId;
          byId.put(open.id, open);
          unsent.add(open);
        });
  }

  /** Stands in for {@link #collect}, on any thread, once the event loop has stopped. */
  void failUnseen(IOException cause) {
    drain(open -> reject(open, cause));
  }

  private void drain(Consumer<Open> taker) {
    wakeUpPending.set(false);
    for (Open open = unseen.poll(); open != null; open = unseen.poll()) {
      taker.accept(open);
    }
  }

  void sendUnsent(Consumer<ToServer> sender) {
    while (!unsent.isEmpty()) {
      List<ToServer.Ask> asks = new ArrayList<>();
      for (Iterator<Open> all = unsent.iterator();
          all.hasNext() && asks.size() < Wire.MAX_BATCH; ) {
        Open open = all.next();
        all.remove();
        open.sent = true;
        open.sentNanos = System.nanoTime();
        asks.add(ToServer.Ask.of(open.id, open.query));
      }
      sender.accept(new ToServer.Queries(asks));
    }
  }

  void markUnsent() {
    byId.values().forEach(open -> open.sent = false);
    unsent.addAll(byId.values());
  }

  void answer(ToProxy.Grants grants) {
    for (ToProxy.Granted answer : grants.answers()) {
      Open open = take(answer.id());
      if (open != null) {
        answered.incrementAndGet();
        answerNanos.addAndGet(System.nanoTime() - open.askedNanos);
        room.release();
        open.result.complete(answer.grant());
      }
    }
  }

  void fail(ToProxy.Failed failure) {
    String cause = failure.overloaded() ? "is overloaded" : "cannot read its database";
    fail(failure.ids(), new IOException("The credential server " + cause));
  }

  void failAll(Supplier<IOException> cause) {
    if (!byId.isEmpty()) {
      fail(List.copyOf(byId.keySet()), cause.get());
    }
  }

  /** Fails the queries that are too old, and returns whether the present server is to blame. */
  boolean expire() {
    long now = System.nanoTime();
    Duration life = timeout.multipliedBy(TIMEOUTS_TO_LIVE);
    List<Open> old =
        byId.values().stream().takeWhile(open -> now - open.askedNanos > life.toNanos()).toList();
    if (old.isEmpty()) {
      return false;
    }
    fail(
        old.stream().map(open -> open.id).toList(),
        new IOException("No credential server answered within " + life.toMillis() + " ms"));
    return old.stream().anyMatch(open -> open.sent && now - open.sentNanos > timeout.toNanos());
  }

  private void fail(List<Integer> ids, IOException cause) {
    for (int id : ids) {
      Open open = take(id);
      if (open != null) {
        reject(open, cause);
      }
    }
  }

  private @Nullable Open take(int id) {
    Open open = byId.remove(id);
    unsent.remove(open);
    return open;
  }

  private void reject(Open open, IOException cause) {
    failed.incrementAndGet();
    room.release();
    open.result.completeExceptionally(cause);
  }
}
