package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A proxy's threads, and the choice of a worker for each message. The Call-ID decides, so a
 * response, a CANCEL or an ACK finds its transaction whichever thread reads it, and the calls of
 * one busy peer spread over all workers.
 */
public final class Workers implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Workers.class);

  /** A reader that finds more messages than this waiting is behind, and only queues them. */
  static final int MESSAGES_TO_KEEP_UP = 32;

  // Phones keep their NAT open with a few bytes of white space.
  private static final int KEEP_ALIVE_BYTES = 4;
  private static final int SPREAD = 0x9e3779b1;

  // An event loop that has a timer sleeps at a higher cost, so the timers have their own thread.
  private final EventExecutor timers =
      new DefaultEventExecutor(new DefaultThreadFactory("sip-timers", true));
  private final EventLoopGroup workerLoops;
  private final EventLoopGroup streamLoops;
  private final Worker[] workers;
  private final Counter unreadable;

  /**
   * Starts this many workers. Their event loops read UDP too. Connections have as many loops of
   * their own, so that a burst of TLS handshakes loses no datagrams.
   */
  public Workers(int count, Duration batchInterval, int maxBacklog, MeterRegistry metrics) {
    this.workerLoops = Sockets.datagramLoops("sip-worker", count, batchInterval);
    this.streamLoops = Sockets.streamLoops("sip-stream", count, batchInterval);
    this.unreadable = metrics.counter("proxychain.proxy.dropped", "cause", "unreadable");
    Counter dropped = metrics.counter("proxychain.proxy.dropped", "cause", "queue_full");
    this.workers =
        datagramLoops().stream()
            .map(loop -> new Worker(loop, count, maxBacklog, dropped))
            .toArray(Worker[]::new);
  }

  /** Returns how many messages wait for a worker. */
  public int backlog() {
    return Stream.of(workers).mapToInt(Worker::backlog).sum();
  }

  public List<Worker> all() {
    return List.of(workers);
  }

  /**
   * Parses what has arrived. Returns null for what can be neither answered nor forwarded. That is
   * counted and is no warning, since anyone can send it.
   */
  public @Nullable Packet parse(
      byte[] bytes, int length, Flow source, Set<String> names, boolean oversized) {
    String problem;
    try {
      SipMessage message = SipMessage.parse(bytes, length);
      if (message instanceof SipRequest || (message.problem() == null && !oversized)) {
        return new Packet(message, source, names, oversized);
      }
      problem = "a malformed response";
    } catch (MalformedException e) {
      problem = e.problem();
    }
    if (length > KEEP_ALIVE_BYTES) {
      unreadable.increment();
      log.debug("Dropped a message from {}: {}", source, problem);
    }
    return null;
  }

  /**
   * Gives a message to its worker.
   *
   * @param keepsUp whether the calling thread has the time to handle it itself
   * @param done runs once the message no longer waits
   */
  public void dispatch(Packet packet, boolean keepsUp, Runnable done) {
    long hash = Integer.toUnsignedLong(packet.message().callId().hashCode() * SPREAD);
    Worker worker = workers[(int) ((hash * workers.length) >>> Integer.SIZE)];
    if (keepsUp && worker.tryHandle(packet)) {
      done.run();
    } else {
      worker.enqueue(packet, done);
    }
  }

  /** Repeats a task that does not block. */
  public void every(Duration period, Runnable task) {
    var unused =
        timers.scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), MILLISECONDS);
  }

  /** Repeats a task as a job of this worker. It is never in the queue twice. */
  public void every(Duration period, Worker worker, Runnable task) {
    var queued = new AtomicBoolean();
    Runnable job =
        () -> {
          queued.set(false);
          task.run();
        };
    every(
        period,
        () -> {
          if (queued.compareAndSet(false, true)) {
            worker.runOrExecute(job);
          }
        });
  }

  List<IoEventLoop> datagramLoops() {
    return StreamSupport.stream(workerLoops.spliterator(), false)
        .map(IoEventLoop.class::cast)
        .toList();
  }

  EventLoopGroup streamLoops() {
    return streamLoops;
  }

  /** Closes every socket too. */
  @Override
  public void close() {
    // The timers stop first, so that they send nothing through sockets that are closing.
    stop(timers);
    stop(workerLoops, streamLoops);
  }

  private static void stop(EventExecutorGroup... groups) {
    Stream.of(groups)
        .map(group -> group.shutdownGracefully(0, 2, SECONDS))
        .toList()
        .forEach(stopped -> stopped.awaitUninterruptibly());
  }
}
