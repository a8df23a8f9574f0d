package dev.proxychain.proxy.transport;

import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import io.micrometer.core.instrument.Counter;
import io.netty.util.concurrent.EventExecutor;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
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

  // Comparable, so that bytes chosen to collide cost a hash table log n and not n.
  private record Datagram(ByteBuffer bytes, Flow source) implements Comparable<Datagram> {
    @Override
    public int compareTo(Datagram other) {
      return bytes.compareTo(other.bytes);
    }
  }

  private final AtomicInteger backlog = new AtomicInteger();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final FairShare shares = new FairShare();
  private final QueueDelay delay = new QueueDelay();
  private final Set<Datagram> queuedDatagrams = ConcurrentHashMap.newKeySet();
  private final SerialJobs jobs;
  private final Counter dropped;
  private final int maxBacklog;
  // A message counts as at least this much, which limits their number too.
  private final long leastBytes;
  private final int workers;
  private final long maxQueuedBytes;
  private volatile Consumer<Packet> receiver = packet -> {};

  /** Takes how many workers the proxy has, which share the heap. */
  Worker(EventExecutor loop, int workers, int maxBacklog, Counter dropped) {
    this.jobs = new SerialJobs(loop, new ConcurrentLinkedQueue<>());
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
    return jobs.tryNow(receiver, packet);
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
        backlog() >= SerialJobs.JOBS_IN_A_TURN && !packet.source().transport().isStream()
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
    jobs.later(task);
  }

  /** Runs a task on the calling thread if the worker is idle, and otherwise later. */
  void runOrExecute(Runnable task) {
    if (!jobs.tryNow(Runnable::run, task)) {
      jobs.later(task);
    }
  }

  /** Logs a fault without its message, which may quote a request. */
  public static void report(Exception fault) {
    log.error(
        "{} at {}", fault.getClass().getName(), Stream.of(fault.getStackTrace()).limit(3).toList());
  }
}
