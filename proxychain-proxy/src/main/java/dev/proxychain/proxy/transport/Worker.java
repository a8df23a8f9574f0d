package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import io.micrometer.core.instrument.Counter;
import io.netty.util.concurrent.EventExecutor;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles its share of the calls, one message or task at a time, so that their state needs no
 * locks. While it is idle, the thread that read a message does the work itself, because waking
 * another costs more than the message. Otherwise the work waits in a bounded queue, in order, for
 * the worker's own event loop.
 */
public final class Worker implements Executor {
  private static final Logger log = LoggerFactory.getLogger(Worker.class);

  // Past the backlog, the rest of the queue is for responses and for calls in progress.
  private static final int CAPACITY_IN_BACKLOGS = 4;
  // One source, which may be a whole network behind a peer, can have three quarters of the queue.
  private static final int SOURCE_WEIGHT = 3;
  private static final int MIN_CAPACITY = 1024;
  private static final long MAX_QUEUED_BYTES = 64L << 20;
  // Between turns the event loop reads its sockets.
  private static final int JOBS_IN_A_TURN = 32;

  private record Datagram(ByteBuffer bytes, Flow source) {}

  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  // The jobs in the queue, and the one that runs. Whoever raises it from 0 sees to all of them.
  private final AtomicInteger jobs = new AtomicInteger();
  private final AtomicInteger backlog = new AtomicInteger();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final FairShare shares = new FairShare();
  private final QueueDelay delay = new QueueDelay();
  private final Set<Datagram> queuedDatagrams = ConcurrentHashMap.newKeySet();
  private final EventExecutor loop;
  private final Counter dropped;
  private final int maxBacklog;
  // A message counts as at least this much, which limits their number too.
  private final long leastBytes;
  private final int workers;
  private final long maxQueuedBytes;
  private volatile Consumer<Packet> receiver = packet -> {};

  /** Takes how many workers the proxy has, which share the heap. */
  Worker(EventExecutor loop, int workers, int maxBacklog, Counter dropped) {
    this.loop = loop;
    this.workers = workers;
    this.maxQueuedBytes = Math.min(MAX_QUEUED_BYTES, heapPart(8));
    this.maxBacklog = maxBacklog;
    this.leastBytes =
        1 + maxQueuedBytes / Math.max(MIN_CAPACITY, (long) CAPACITY_IN_BACKLOGS * maxBacklog);
    this.dropped = dropped;
  }

  /** Returns this worker's share of a part of the heap. */
  public long heapPart(int divisor) {
    return Heap.part(divisor) / workers;
  }

  public void deliverTo(Consumer<Packet> receiver) {
    this.receiver = receiver;
  }

  /**
   * Returns whether more than this many backlogs are waiting, so that new work from the source
   * should be turned away. One that has little in the queue does not pay for another's flood.
   */
  public boolean isCongestedFor(Flow source, int backlogs) {
    return (backlog() > (long) backlogs * maxBacklog || queuedBytes.get() > maxQueuedBytes / 2)
        && !shares.isModest(source.party(), leastBytes);
  }

  /**
   * The same for a queue that {@linkplain QueueDelay stands}. Only a job of this worker may call
   * this.
   */
  public boolean isBehindFor(Flow source, int targets) {
    return delay.exceeds(targets) && !shares.isModest(source.party(), leastBytes);
  }

  /** Returns how many messages wait. */
  int backlog() {
    return backlog.get();
  }

  /** Handles a message on the calling thread. Returns false, and does nothing, if it is busy. */
  boolean tryHandle(Packet packet) {
    if (!jobs.compareAndSet(0, 1)) {
      return false;
    }
    try {
      receiver.accept(packet);
    } catch (RuntimeException e) {
      report(e);
    } finally {
      leave();
    }
    return true;
  }

  /**
   * Queues a message, unless its source has no room. Runs {@code done} when it has left the queue.
   */
  void enqueue(Packet packet, Runnable done) {
    int party = packet.source().party();
    if (!shares.hasRoom(party, maxQueuedBytes, SOURCE_WEIGHT)) {
      dropped.increment();
      done.run();
      return;
    }
    // In a long queue, a retransmission of what is still waiting would only make the wait longer.
    Datagram datagram =
        backlog() >= JOBS_IN_A_TURN && !packet.source().transport().isStream()
            ? new Datagram(packet.message().received(), packet.source())
            : null;
    if (datagram != null && !queuedDatagrams.add(datagram)) {
      done.run();
      return;
    }
    long bytes = packet.message().unparsedHeapBytes();
    queuedBytes.addAndGet(bytes);
    shares.add(party, Math.max(leastBytes, bytes));
    backlog.incrementAndGet();
    long queuedAt = System.nanoTime();
    execute(
        () -> {
          delay.onDequeue(queuedAt, System.nanoTime(), backlog.decrementAndGet());
          queuedBytes.addAndGet(-bytes);
          shares.add(party, -Math.max(leastBytes, bytes));
          if (datagram != null) {
            queuedDatagrams.remove(datagram);
          }
          done.run();
          receiver.accept(packet);
        });
  }

  /** Runs a task later, on the worker's own thread; or never, if the proxy is stopping. */
  @Override
  public void execute(Runnable task) {
    queue.add(task);
    if (jobs.getAndIncrement() == 0) {
      scheduleTurn();
    }
  }

  /** Runs a task on the calling thread if the worker is idle, and otherwise later. */
  void runOrExecute(Runnable task) {
    if (!jobs.compareAndSet(0, 1)) {
      execute(task);
      return;
    }
    try {
      run(task);
    } finally {
      leave();
    }
  }

  private void takeTurn() {
    try {
      run(queue.remove());
      for (int left = JOBS_IN_A_TURN - 1; left > 0 && jobs.get() > 1; left--) {
        jobs.decrementAndGet();
        run(queue.remove());
      }
    } finally {
      leave();
    }
  }

  /** Ends the job that has run, and leaves any that have come since to the event loop. */
  private void leave() {
    if (jobs.decrementAndGet() > 0) {
      scheduleTurn();
    }
  }

  private void scheduleTurn() {
    try {
      if (loop.inEventLoop()) {
        // A plain task would run before the event loop looks at its sockets again.
        var unused = loop.schedule(this::takeTurn, 0, MILLISECONDS);
      } else {
        loop.execute(this::takeTurn);
      }
    } catch (RejectedExecutionException stopping) {
      log.debug("Work is left undone, since the proxy is stopping");
    }
  }

  private static void run(Runnable job) {
    try {
      job.run();
    } catch (RuntimeException e) {
      report(e);
    }
  }

  /** Logs a fault without its message, which may quote a request. */
  public static void report(Exception fault) {
    log.error(
        "{} at {}", fault.getClass().getName(), Stream.of(fault.getStackTrace()).limit(3).toList());
  }
}
