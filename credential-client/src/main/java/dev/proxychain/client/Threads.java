package dev.proxychain.client;

import dev.proxychain.client.internal.connection.EventLoops;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's threads. None of them keeps the JVM alive. */
final class Threads implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
  private static final int STOP_SECONDS = 10;

  private final EventLoopGroup group = EventLoops.nio(1, "credential-client-io");

  /** For the connection, and everything that must happen in the order of its messages. */
  final EventLoop loop = group.next();

  /** One thread each for prefetching, the watched files and DNS, any of which can take long. */
  final ScheduledExecutorService chores = Executors.newScheduledThreadPool(3, named("chores"));

  /** For reading the backup file and saving revocations. */
  final ExecutorService disk = Executors.newSingleThreadExecutor(named("disk"));

  /** For the application's code. */
  final ExecutorService callbacks = Executors.newSingleThreadExecutor(named("callbacks"));

  private static DefaultThreadFactory named(String job) {
    return new DefaultThreadFactory("credential-client-" + job, true);
  }

  /** Runs a task again and again, also after it has failed. */
  static void repeat(ScheduledExecutorService executor, Duration pause, Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            if (!executor.isShutdown()) {
              LOG.error("A background task of the credential client failed, and will run again", e);
            }
          }
        };
    var unused =
        executor.scheduleWithFixedDelay(guarded, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    chores.shutdownNow();
    group.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    callbacks.shutdown();
    disk.shutdown();
    try {
      if (!disk.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        LOG.warn("The disk is stuck, so the last revocations may not have been saved");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
