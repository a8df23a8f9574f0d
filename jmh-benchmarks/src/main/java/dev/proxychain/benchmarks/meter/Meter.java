package dev.proxychain.benchmarks.meter;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.ScalarResult;

/**
 * A quotient that a benchmark adds to as it runs, for what JMH's score cannot show: one party's
 * share of an exchange, or the ratio of two operations that take turns. Keep it in a constant.
 */
public final class Meter {
  static final List<Meter> ALL = new CopyOnWriteArrayList<>();

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final String name;
  private final String unit;
  private final double scale;
  private double dividend;
  private double divisor;

  private Meter(String name, String unit, double scale) {
    this.name = name;
    this.unit = unit;
    this.scale = scale;
  }

  /** Takes nanoseconds and operations. */
  public static Meter time(String name) {
    return register(new Meter(name, "us/op", 1e-3));
  }

  /** Takes two times. */
  public static Meter ratio(String name) {
    return register(new Meter(name, "x", 1));
  }

  /** Takes a difference of {@link #allocatedBytes}, and operations. */
  public static Meter bytes(String name) {
    return register(new Meter(name, "B/op", 1));
  }

  private static Meter register(Meter meter) {
    ALL.add(meter);
    return meter;
  }

  /** Returns how much this thread has ever allocated. */
  public static long allocatedBytes() {
    return THREADS.getCurrentThreadAllocatedBytes();
  }

  public synchronized void add(long amount, long per) {
    dividend += (double) amount;
    divisor += (double) per;
  }

  /** Returns the quotient since the last reading, if anything was added. */
  synchronized Optional<ScalarResult> read() {
    Optional<ScalarResult> reading =
        divisor == 0
            ? Optional.empty()
            : Optional.of(
                new ScalarResult(name, scale * dividend / divisor, unit, AggregationPolicy.AVG));
    dividend = 0;
    divisor = 0;
    return reading;
  }
}
