package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A proxy's threads: those that read and write its sockets, and those that handle its messages. */
public final class Workers implements AutoCloseable {
  private final EventExecutor own = new DefaultEventExecutor(new DefaultThreadFactory("sip", true));
  private final Map<EventExecutor, Worker> byLoop = new LinkedHashMap<>();
  private final EventLoopGroup datagramLoops;
  private final EventLoopGroup streamLoops;
  private final Worker timers;

  private Workers(
      EventLoopGroup datagramLoops,
      EventLoopGroup streamLoops,
      int maxBacklog,
      MeterRegistry metrics) {
    this.datagramLoops = datagramLoops;
    this.streamLoops = streamLoops;
    Counter dropped = metrics.counter("proxychain.proxy.dropped", "cause", "queue_full");
    this.timers = new Worker(own, 1, maxBacklog, dropped);
    if (datagramLoops.equals(streamLoops)) {
      List<EventLoop> loops = datagramLoops();
      loops.forEach(loop -> byLoop.put(loop, new Worker(loop, loops.size(), maxBacklog, dropped)));
    }
    List<Worker> handlers = handlers();
    Gauge.builder(
            "proxychain.proxy.backlog", () -> handlers.stream().mapToInt(Worker::backlog).sum())
        .register(metrics);
  }

  /** One thread handles all messages and timers, so that transactions need no locks. */
  public static Workers single(int maxBacklog, MeterRegistry metrics) {
    // UDP has a thread to itself, so that a burst of TLS handshakes loses no datagrams.
    return new Workers(
        Sockets.loops("sip-udp", 1, Duration.ZERO),
        Sockets.loops("sip-stream", Runtime.getRuntime().availableProcessors(), Duration.ZERO),
        maxBacklog,
        metrics);
  }

  /** Each message is handled by the event loop that read it, so that no other thread is woken. */
  public static Workers onEventLoops(
      int count, Duration batchInterval, int maxBacklog, MeterRegistry metrics) {
    EventLoopGroup loops = Sockets.loops("sip-edge", count, batchInterval);
    return new Workers(loops, loops, maxBacklog, metrics);
  }

  /** Returns those that handle messages. All that comes over one flow goes to the same one. */
  public List<Worker> handlers() {
    return byLoop.isEmpty() ? List.of(timers) : List.copyOf(byLoop.values());
  }

  /** Returns the one for periodic work. An event loop that has a timer sleeps at a higher cost. */
  public Worker timers() {
    return timers;
  }

  Worker serving(EventLoop loop) {
    return byLoop.getOrDefault(loop, timers);
  }

  List<EventLoop> datagramLoops() {
    return StreamSupport.stream(datagramLoops.spliterator(), false)
        .map(EventLoop.class::cast)
        .toList();
  }

  EventLoopGroup streamLoops() {
    return streamLoops;
  }

  /** Closes every socket too. */
  @Override
  public void close() {
    // The timers stop first, so that they send nothing through sockets that are closing.
    stop(own);
    stop(datagramLoops, streamLoops);
  }

  private static void stop(EventExecutorGroup... groups) {
    Stream.of(groups)
        .map(group -> group.shutdownGracefully(0, 2, SECONDS))
        .toList()
        .forEach(stopped -> stopped.awaitUninterruptibly());
  }
}
