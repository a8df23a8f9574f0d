package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.concurrent.EventExecutor;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a worker's jobs one at a time, and each thread's in the order in which it gave them. A job
 * runs on the calling thread or on the worker's event loop.
 */
final class SerialJobs {
  private static final Logger log = LoggerFactory.getLogger(SerialJobs.class);

  /** Between turns the event loop reads its sockets. */
  static final int JOBS_IN_A_TURN = 32;

  private final EventExecutor loop;
  private final Queue<Runnable> queue;
  // The jobs in the queue, and the one that runs. Whoever raises it from 0 sees to all of them.
  private final AtomicInteger jobs = new AtomicInteger();

  /** Takes an empty queue that is safe for many threads. */
  SerialJobs(EventExecutor loop, Queue<Runnable> queue) {
    this.loop = loop;
    this.queue = queue;
  }

  /** Runs a job on the calling thread. Returns false, and does nothing, if another is due first. */
  <T> boolean tryNow(Consumer<T> job, T argument) {
    // A job is queued before it is counted, so a count of 0 alone does not show an empty queue.
    if (!queue.isEmpty() || !jobs.compareAndSet(0, 1)) {
      return false;
    }
    try {
      run(job, argument);
    } finally {
      leave();
    }
    return true;
  }

  /** Runs a job on the event loop; or never, if the proxy is stopping. */
  void later(Runnable job) {
    queue.add(job);
    if (jobs.getAndIncrement() == 0) {
      scheduleTurn();
    }
  }

  private void takeTurn() {
    try {
      run(Runnable::run, queue.remove());
      for (int left = JOBS_IN_A_TURN - 1; left > 0 && jobs.get() > 1; left--) {
        jobs.decrementAndGet();
        run(Runnable::run, queue.remove());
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

  private static <T> void run(Consumer<T> job, T argument) {
    try {
      job.accept(argument);
    } catch (RuntimeException e) {
      Worker.report(e);
    }
  }
}
