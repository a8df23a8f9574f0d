package dev.proxychain.examples.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The one thread that handles all SIP messages and timers, so that they need no locks, and the
 * bounded queue in front of it.
 */
public final class SipThread implements Executor, AutoCloseable {
  // Past the backlog, the rest of the queue is for responses and for calls in progress.
  private static final int CAPACITY_IN_BACKLOGS = 4;
  private static final int MIN_CAPACITY = 1024;
  private static final long MAX_QUEUED_BYTES = 64L << 20;

  private final EventExecutor thread =
      new DefaultEventExecutor(new DefaultThreadFactory("sip", true));
  private final Set<Packet> queuedDatagrams = ConcurrentHashMap.newKeySet();
  private final AtomicInteger queued = new AtomicInteger();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final Counter dropped;
  private final int maxBacklog;
  private final long capacity;
  private volatile Consumer<Packet> receiver = packet -> {};

  public SipThread(int maxBacklog, MeterRegistry metrics) {
    this.maxBacklog = maxBacklog;
    this.capacity = Math.max(MIN_CAPACITY, (long) CAPACITY_IN_BACKLOGS * maxBacklog);
    this.dropped = metrics.counter("proxychain.proxy.dropped", "cause", "queue_full");
    metrics.gauge("proxychain.proxy.backlog", queued);
  }

  public void deliverTo(Consumer<Packet> receiver) {
    this.receiver = receiver;
  }

  /** Returns whether so much is waiting that new work should be turned away. */
  public boolean isCongested() {
    return queued.get() > maxBacklog || queuedBytes.get() > MAX_QUEUED_BYTES / 2;
  }

  /** Queues a message, unless the queue is full. Runs {@code done} afterwards in either case. */
  void offer(Packet packet, Runnable done) {
    boolean datagram = !packet.source().transport().isStream();
    int size = packet.bytes().remaining();
    if (queued.get() >= capacity || queuedBytes.get() >= MAX_QUEUED_BYTES) {
      dropped.increment();
      done.run();
      return;
    }
    // A retransmission of what is still waiting would only make the wait longer.
    if (datagram && !queuedDatagrams.add(packet)) {
      done.run();
      return;
    }
    queued.incrementAndGet();
    queuedBytes.addAndGet(size);
    execute(
        () -> {
          queued.decrementAndGet();
          queuedBytes.addAndGet(-size);
          if (datagram) {
            queuedDatagrams.remove(packet);
          }
          done.run();
          receiver.accept(packet);
        });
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

  @Override
  public void close() {
    thread.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
  }
}
