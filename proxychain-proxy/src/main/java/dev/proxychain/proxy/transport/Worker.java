package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.proxychain.internal.table.Heap;
import io.micrometer.core.instrument.Counter;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A thread that handles SIP messages one at a time, and the bounded queue in front of it. */
public final class Worker implements Executor {
  // Past the backlog, the rest of the queue is for responses and for calls in progress.
  private static final int CAPACITY_IN_BACKLOGS = 4;
  private static final int MIN_CAPACITY = 1024;
  private static final long MAX_QUEUED_BYTES = 64L << 20;
  // Between turns the thread runs its timers and, if it is an event loop, reads and writes.
  private static final int MESSAGES_IN_A_TURN = 32;

  private record Queued(Packet packet, Runnable done, boolean tracked) {}

  private final Queue<Queued> queue = new ConcurrentLinkedQueue<>();
  private final Set<Packet> trackedDatagrams = ConcurrentHashMap.newKeySet();
  private final AtomicInteger queued = new AtomicInteger();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final EventExecutor thread;
  private final Counter dropped;
  private final int maxBacklog;
  private final long capacity;
  private final int handlers;
  private final long maxQueuedBytes;
  private volatile Consumer<Packet> receiver = packet -> {};

  /** Takes how many such threads the proxy has, which share the heap. */
  Worker(EventExecutor thread, int handlers, int maxBacklog, Counter dropped) {
    this.thread = thread;
    this.handlers = handlers;
    this.maxQueuedBytes = Math.min(MAX_QUEUED_BYTES, Heap.part(8) / handlers);
    this.maxBacklog = maxBacklog;
    this.capacity = Math.max(MIN_CAPACITY, (long) CAPACITY_IN_BACKLOGS * maxBacklog);
    this.dropped = dropped;
  }

  /** Returns this thread's share of a part of the heap. */
  public long heapPart(int divisor) {
    return Heap.part(divisor) / handlers;
  }

  public void deliverTo(Consumer<Packet> receiver) {
    this.receiver = receiver;
  }

  /** Returns whether so much is waiting that new work should be turned away. */
  public boolean isCongested() {
    return backlog() > maxBacklog || queuedBytes.get() > maxQueuedBytes / 2;
  }

  /** Returns whether turning new work away has not been enough. */
  public boolean isSwamped() {
    return backlog() > 2L * maxBacklog || queuedBytes.get() > maxQueuedBytes / 2;
  }

  /** Returns how many messages wait behind the one that is being handled. */
  int backlog() {
    return Math.max(0, queued.get() - 1);
  }

  /** Queues a message, unless the queue is full. Runs {@code done} afterwards in either case. */
  void offer(Packet packet, Runnable done) {
    if (backlog() >= capacity || queuedBytes.get() >= maxQueuedBytes) {
      dropped.increment();
      done.run();
      return;
    }
    // In a long queue, a retransmission of what is still waiting would only make the wait longer.
    boolean tracked = backlog() >= MESSAGES_IN_A_TURN && !packet.source().transport().isStream();
    if (tracked && !trackedDatagrams.add(packet)) {
      done.run();
      return;
    }
    queuedBytes.addAndGet(packet.bytes().remaining());
    queue.add(new Queued(packet, done, tracked));
    if (queued.getAndIncrement() == 0) {
      execute(this::takeTurn);
    }
  }

  /** Handles some of the queue. A message counts until it is handled, so one turn is ever due. */
  private void takeTurn() {
    int left = MESSAGES_IN_A_TURN;
    boolean more = true;
    try {
      while (more && left-- > 0) {
        try {
          handle(queue.remove());
        } finally {
          more = queued.decrementAndGet() > 0;
        }
      }
    } finally {
      if (more && !thread.isShuttingDown()) {
        // A plain task would run before the event loop looks at its sockets again.
        var unused = after(Duration.ZERO, this::takeTurn);
      }
    }
  }

  private void handle(Queued next) {
    queuedBytes.addAndGet(-next.packet.bytes().remaining());
    if (next.tracked) {
      trackedDatagrams.remove(next.packet);
    }
    next.done.run();
    receiver.accept(next.packet);
  }

  /** Runs a task on this thread, or never if the proxy is stopping. */
  @Override
  public void execute(Runnable task) {
    try {
      thread.execute(task);
    } catch (RejectedExecutionException stopping) {
      dropped.increment();
    }
  }

  public Future<?> after(Duration delay, Runnable task) {
    return thread.schedule(task, delay.toMillis(), MILLISECONDS);
  }

  public Future<?> every(Duration first, Duration period, Runnable task) {
    return thread.scheduleWithFixedDelay(task, first.toMillis(), period.toMillis(), MILLISECONDS);
  }
}
