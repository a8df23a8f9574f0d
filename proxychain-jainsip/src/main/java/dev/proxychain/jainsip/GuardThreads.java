package dev.proxychain.jainsip;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Daemon threads that end when idle, so that a guard has nothing to close. */
final class GuardThreads {
  private static final int IDLE_SECONDS = 10;

  private GuardThreads() {}

  static Executor upTo(int count, int maxQueued) {
    var threads =
        new ThreadPoolExecutor(
            count,
            count,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(maxQueued),
            task -> {
              var thread = new Thread(task, "proxychain-guard");
              thread.setDaemon(true);
              return thread;
            });
    threads.allowCoreThreadTimeOut(true);
    return threads;
  }
}
