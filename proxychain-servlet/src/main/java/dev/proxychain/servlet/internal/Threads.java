package dev.proxychain.servlet.internal;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The adapter's own threads, which start on demand with the application's class loader. */
public final class Threads {
  private static final int WORKERS = 4;
  private static final int MAX_QUEUED = 10_000;

  private Threads() {}

  public static ExecutorService newWorkers() {
    var executor =
        new ThreadPoolExecutor(
            WORKERS, WORKERS, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(MAX_QUEUED), factory());
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }

  static ThreadFactory factory() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return task -> {
      var thread = new Thread(task, "proxychain-servlet");
      thread.setDaemon(true);
      thread.setContextClassLoader(loader);
      return thread;
    };
  }
}
