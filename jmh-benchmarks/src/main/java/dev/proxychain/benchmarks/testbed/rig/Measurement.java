package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Tally;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The outcomes and costs of the calls of one period. Costs are per completed call. */
public final class Measurement {
  // Past this, the generator did not offer the rate that it was asked for.
  private static final double MAX_LATE_MILLIS = 250;

  private final int offeredRate;
  private final Tally calls;
  private final Meters.Reading used;

  Measurement(int offeredRate, Tally calls, Meters.Reading used) {
    this.offeredRate = offeredRate;
    this.calls = calls;
    this.used = used;
  }

  public Tally calls() {
    return calls;
  }

  public double seconds() {
    return used.nanos() / 1e9;
  }

  public double completedPerSecond() {
    return calls.completed() / seconds();
  }

  /** Returns whether the calls started on time, none failed, and nothing was sent twice. */
  public boolean isClean() {
    return calls.failed() == 0
        && calls.retransmissions() == 0
        && calls.mostLateMillis() <= MAX_LATE_MILLIS;
  }

  /** Returns the CPU of all processes but the generator. */
  public double cpuMicros() {
    return used.cpuNanos().keySet().stream()
        .filter(name -> !name.equals(Meters.GENERATOR))
        .mapToDouble(this::cpuMicros)
        .sum();
  }

  /** Returns the CPU of one process, such as {@link Meters#SERVER}; 0 if there is none. */
  public double cpuMicros(String process) {
    return perCall(used.cpuNanos().getOrDefault(process, 0L)) / 1000;
  }

  /** Returns the bytes that TCP carried, so with TLS's own. */
  public double bytesToServer() {
    return perCall(used.bytesToServer());
  }

  public double bytesFromServer() {
    return perCall(used.bytesFromServer());
  }

  private double perCall(long total) {
    return (double) total / Math.max(1, calls.completed());
  }

  /** Returns every figure, for {@link Figures#put}. */
  public Map<String, Object> toMap() {
    Map<String, Object> cpu = new LinkedHashMap<>();
    used.cpuNanos().keySet().forEach(name -> cpu.put(name, cpuMicros(name)));
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("offeredRate", offeredRate);
    all.put("seconds", seconds());
    all.put("startedCalls", calls.started());
    all.put("completedCalls", calls.completed());
    all.put("failedCalls", calls.failed());
    all.put("failures", calls.failures());
    all.put("retransmissions", calls.retransmissions());
    all.put("challenges", calls.challenges());
    all.put("signedCalls", calls.signed());
    all.put("fullHandshakes", calls.fullHandshakes());
    all.put("mutualHandshakes", calls.mutualHandshakes());
    all.put("resumedHandshakes", calls.resumedHandshakes());
    all.put("mostLateMillis", calls.mostLateMillis());
    all.put("medianSetUpMillis", calls.setUpMillis(0.5));
    all.put("p90SetUpMillis", calls.setUpMillis(0.9));
    all.put("p99SetUpMillis", calls.setUpMillis(0.99));
    all.put("slowestSetUpMillis", calls.setUpMillis(1));
    all.put("cpuMicrosPerCall", cpuMicros());
    all.put("cpuMicrosPerCallByProcess", cpu);
    all.put("bytesToServerPerCall", bytesToServer());
    all.put("bytesFromServerPerCall", bytesFromServer());
    return all;
  }

  /** Returns one line of progress. */
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d/s: %d completed, %d failed%s, %d resent, %d challenged; set-up %.2f ms, p99 %.2f;"
            + " CPU %.1f us a call (server %.1f), generator %.1f and %.0f ms late",
        offeredRate,
        calls.completed(),
        calls.failed(),
        calls.failed() == 0 ? "" : " " + calls.failures(),
        calls.retransmissions(),
        calls.challenges(),
        calls.setUpMillis(0.5),
        calls.setUpMillis(0.99),
        cpuMicros(),
        cpuMicros(Meters.SERVER),
        cpuMicros(Meters.GENERATOR),
        calls.mostLateMillis());
  }
}
