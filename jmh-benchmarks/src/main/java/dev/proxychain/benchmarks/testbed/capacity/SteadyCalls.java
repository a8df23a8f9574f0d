package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Daemon;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.server.internal.cli.Failure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Calls at an even pace until stopped. Each line takes turns among its own users. */
final class SteadyCalls implements AutoCloseable {
  static final int MAX_RATE = 2000;

  private static final int MAX_LINES = 20;
  private static final int MAX_MILLIS = 32_000;

  private final List<Thread> lines = new ArrayList<>();
  private final AtomicLongArray callsBySetUpMillis = new AtomicLongArray(MAX_MILLIS + 1);
  private final AtomicLong completed = new AtomicLong();
  private final Map<String, Long> failures = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  SteadyCalls(InetSocketAddress proxy, List<Subscriber> users, int perSecond) throws IOException {
    int count = Math.min(MAX_LINES, users.size());
    long gap = TimeUnit.SECONDS.toNanos(1) / perSecond;
    for (int line = 0; line < count; line++) {
      List<Subscriber> own =
          users.subList(line * users.size() / count, (line + 1) * users.size() / count);
      var caller = new Caller(proxy);
      long offset = line * gap;
      lines.add(Daemon.start("line " + line, () -> keepCalling(caller, own, offset, count * gap)));
    }
  }

  private void keepCalling(Caller caller, List<Subscriber> users, long offset, long interval)
      throws InterruptedException {
    try (caller) {
      TimeUnit.NANOSECONDS.sleep(offset);
      for (int turn = 0; !stopping; turn = (turn + 1) % users.size()) {
        long next = System.nanoTime() + interval;
        try {
          long millis = caller.call(users.get(turn)).toMillis();
          callsBySetUpMillis.incrementAndGet((int) Math.min(millis, MAX_MILLIS));
          completed.incrementAndGet();
        } catch (IOException | RuntimeException e) {
          failures.merge(Failure.describe(e), 1L, Long::sum);
        }
        TimeUnit.NANOSECONDS.sleep(next - System.nanoTime());
      }
    }
  }

  long completed() {
    return completed.get();
  }

  long failed() {
    return failures.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Lets the calls under way end, and then reports on all. */
  void finish(Figures figures) throws InterruptedException {
    close();
    for (Thread line : lines) {
      line.join();
    }
    figures.put("completedCalls", completed());
    figures.put("failedCalls", failed());
    figures.put("medianSetUpMillis", setUpMillis(0.5));
    figures.put("p99SetUpMillis", setUpMillis(0.99));
    figures.put("slowestSetUpMillis", setUpMillis(1));
    figures.expect(failures.isEmpty(), "Calls failed: " + failures);
  }

  // Rounded up to a whole millisecond.
  private int setUpMillis(double quantile) {
    int millis = 0;
    for (long seen = 0; seen < quantile * completed(); millis++) {
      seen += callsBySetUpMillis.get(millis);
    }
    return millis;
  }

  @Override
  public void close() {
    stopping = true;
  }
}
