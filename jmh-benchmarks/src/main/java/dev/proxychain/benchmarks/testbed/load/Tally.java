package dev.proxychain.benchmarks.testbed.load;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The outcomes of the calls of some period. Only the generator's thread writes to it. */
public final class Tally {
  private static final int SIGNIFICANT_DIGITS = 3;
  private static final int MAX_REASONS = 100;

  private final Histogram setUpMicros = new Histogram(SIGNIFICANT_DIGITS);
  private final Map<String, Long> failures = new TreeMap<>();
  private long mostLateNanos;
  private long lastCompletionNanos;
  long started;
  private long completed;
  long retransmissions;
  long challenges;
  long failovers;
  long acrossProxies;
  long signed;
  long leakedCredentials;
  long fullHandshakes;
  long mutualHandshakes;
  long resumedHandshakes;

  Tally() {}

  void setUp(long nanos) {
    setUpMicros.recordValue(TimeUnit.NANOSECONDS.toMicros(nanos));
  }

  void complete() {
    completed++;
    lastCompletionNanos = System.nanoTime();
  }

  void late(long nanos) {
    mostLateNanos = Math.max(mostLateNanos, nanos);
  }

  void fail(String reason) {
    boolean fits = failures.size() < MAX_REASONS || failures.containsKey(reason);
    failures.merge(fits ? reason : "other reasons", 1L, Long::sum);
  }

  public long started() {
    return started;
  }

  public long completed() {
    return completed;
  }

  /** Returns the {@link System#nanoTime} at which the last call completed. */
  public long lastCompletionNanos() {
    return lastCompletionNanos;
  }

  public long failed() {
    return failures.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns how many calls failed for each reason, such as "INVITE got 503". */
  public Map<String, Long> failures() {
    return new TreeMap<>(failures);
  }

  /** Returns the messages that the callers and the callee had to send again. */
  public long retransmissions() {
    return retransmissions;
  }

  /** Returns how often a phone went on to its next proxy. */
  public long failovers() {
    return failovers;
  }

  /** Returns how many calls reached the callee through more than one proxy. */
  public long acrossProxies() {
    return acrossProxies;
  }

  public long challenges() {
    return challenges;
  }

  /** Returns how many calls reached the callee with an Identity header. */
  public long signed() {
    return signed;
  }

  /** Returns how many calls reached the callee with the caller's credentials still on them. */
  public long leakedCredentials() {
    return leakedCredentials;
  }

  /** Returns the TLS handshakes, on both sides, that resumed no session. */
  public long fullHandshakes() {
    return fullHandshakes;
  }

  /** Returns those of the full handshakes in which both ends showed a certificate. */
  public long mutualHandshakes() {
    return mutualHandshakes;
  }

  public long resumedHandshakes() {
    return resumedHandshakes;
  }

  /** Returns how far the generator fell behind its pace, at worst. */
  public double mostLateMillis() {
    return mostLateNanos / 1e6;
  }

  public double meanSetUpMillis() {
    return setUpMicros.getMean() / 1000;
  }

  /** Returns a quantile of the time from the first INVITE, or from connecting, to the 200. */
  public double setUpMillis(double quantile) {
    return setUpMicros.getValueAtPercentile(100 * quantile) / 1000.0;
  }
}
