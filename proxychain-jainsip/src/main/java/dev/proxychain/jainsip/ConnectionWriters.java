package dev.proxychain.jainsip;

import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs blocking writes in order for each connection, so a stalled peer holds only one thread. */
final class ConnectionWriters {
  static final int MAX_PER_CONNECTION = 4096;

  private static final Logger LOG = LoggerFactory.getLogger(ServerGuard.class);
  private static final int MAX_IN_ALL = 16_384;
  private static final int THREADS = 64;

  private final Executor threads = GuardThreads.upTo(THREADS, MAX_IN_ALL);
  private final IdentityHashMap<Object, Queue<Runnable>> waiting = new IdentityHashMap<>();
  private int total;

  /** Returns false, and drops the write, if too many wait already. */
  synchronized boolean offer(Object connection, Runnable write) {
    Queue<Runnable> queue = waiting.get(connection);
    if (total == MAX_IN_ALL || (queue != null && queue.size() == MAX_PER_CONNECTION)) {
      return false;
    }
    if (queue == null) {
      threads.execute(() -> drain(connection));
    }
    waiting.computeIfAbsent(connection, unused -> new ArrayDeque<>()).add(write);
    total++;
    return true;
  }

  private void drain(Object connection) {
    for (Runnable write = next(connection); write != null; write = next(connection)) {
      try {
        write.run();
      } catch (RuntimeException e) {
        LOG.warn("Could not send a response", e);
      }
    }
  }

  private synchronized @Nullable Runnable next(Object connection) {
    Queue<Runnable> queue = waiting.get(connection);
    if (queue == null || queue.isEmpty()) {
      waiting.remove(connection);
      return null;
    }
    total--;
    return queue.remove();
  }
}
