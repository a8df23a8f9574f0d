package dev.proxychain.proxy.transport;

import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.SingleThreadIoEventLoop;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/**
 * An event loop that, under steady traffic, looks at its sockets at intervals and not at every
 * arrival, as a network card moderates its interrupts. Waking a thread costs more than handling a
 * message, and a batch shares that cost and its system calls. A quiet loop answers at once, and one
 * that has work never rests.
 */
final class PacedLoop extends SingleThreadIoEventLoop {
  private static final int SMOOTHING = 8;

  private final long intervalNanos;
  private long lastTurn = System.nanoTime();
  private long usualGapNanos;

  PacedLoop(IoEventLoopGroup group, Executor executor, IoHandlerFactory io, Duration interval) {
    super(group, executor, io);
    this.intervalNanos = interval.toNanos();
    this.usualGapNanos = longestGap();
  }

  @Override
  protected int runIo() {
    boolean steady = usualGapNanos < intervalNanos + intervalNanos / 2;
    if (steady && !hasTasks() && !hasScheduledTasks()) {
      LockSupport.parkNanos(lastTurn + intervalNanos - System.nanoTime());
    }
    int ready = super.runIo();
    if (ready > 0) {
      long now = System.nanoTime();
      usualGapNanos += (Math.min(now - lastTurn, longestGap()) - usualGapNanos) / SMOOTHING;
      lastTurn = now;
    }
    return ready;
  }

  // So that one long silence is soon forgotten.
  private long longestGap() {
    return SMOOTHING * intervalNanos;
  }
}
