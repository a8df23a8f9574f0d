package dev.proxychain.benchmarks.meter;

/**
 * An operation beside the bare cryptography in it. A shared machine's speed drifts between runs by
 * more than the overhead; when the two take turns, both sides of the ratio drift together.
 */
public final class Overhead {
  private final Meter whole;
  private final Meter bare;
  private final Meter ratio;

  public Overhead(String operation) {
    this.whole = Meter.time(operation);
    this.bare = Meter.time(operation + ".bare");
    this.ratio = Meter.ratio(operation + ".ratio");
  }

  /** Adds one turn, in which each side ran {@code operations} times. */
  public void add(long wholeNanos, long bareNanos, int operations) {
    whole.add(wholeNanos, operations);
    bare.add(bareNanos, operations);
    ratio.add(wholeNanos, bareNanos);
  }
}
