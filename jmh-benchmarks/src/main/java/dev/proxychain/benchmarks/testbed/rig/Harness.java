package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.load.Generator;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.runtime.Failure;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Drives calls through one running contender, and measures them. {@link Bench} makes one. */
public final class Harness implements AutoCloseable {
  // Long enough for three retransmissions.
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MIN_RAMPED_RATE = 50;
  private static final int RAMP_STEPS = 4;
  private static final Duration RAMP_STEP = Duration.ofMillis(500);

  private final Bench bench;
  private final Load load;
  private final Generator generator;
  private final Meters meters;
  private final int port;
  private Callers callers;
  private Meters.Reading last;
  private int rate;

  Harness(Bench bench, Contender contender, Load load) throws Exception {
    this.bench = bench;
    this.load = load;
    Testbed testbed = bench.testbed();
    generator = testbed.own(new Generator(load.calleeSide(), testbed.certificates()));
    meters = new Meters(testbed, generator);
    port = contender.start(bench, load, generator.callees(), meters);
    callers = phones(IntStream.range(0, bench.users()));
    last = meters.read();
  }

  private Callers phones(IntStream accounts) {
    return generator.callers(
        load,
        accounts.mapToObj(i -> bench.serverHome().subscriber(i, load.login())).toList(),
        port);
  }

  /** Replaces the phones with new ones, for the accounts with these numbers. */
  public void callAs(IntStream accounts) throws Exception {
    settle();
    callers = phones(accounts);
  }

  /** Starts no more calls. */
  public void pause() {
    callers.pause();
  }

  /** Returns the proxy that a {@link ProxySetup} of this name started, for its metrics. */
  public RunningProxy proxy(String name) {
    return meters.proxy(name);
  }

  /**
   * Ramps up to a rate, so as not to overload a cold JVM, and holds it. Calls may fail meanwhile.
   * Hold it until every user has called, since a user's first call costs more.
   *
   * @throws Failure if no call completes, or one with a wrong password does
   */
  public Measurement warmUp(int perSecond, int seconds) throws Exception {
    // First, since the JIT compiles again whatever takes a new branch.
    if (load.login() != Login.NONE) {
      requireRefusalOfWrongPassword();
    }
    for (int halvings = RAMP_STEPS; halvings > 0; halvings--) {
      offer(Math.max(1, perSecond >> halvings));
      // A low rate cannot overload a cold JVM, so it needs no ramp.
      bench.testbed().pause(perSecond < MIN_RAMPED_RATE ? Duration.ZERO : RAMP_STEP);
    }
    Measurement warming = measure(perSecond, seconds);
    if (warming.calls().completed() == 0) {
      throw new Failure("No call completed: " + warming.calls().failures());
    }
    return warming;
  }

  /**
   * Warms up at the rate that keeps this many cores busy, the generator included, and returns that
   * rate. It rises as the JIT makes calls cheaper.
   */
  int warmUpAtLoad(double cores, int firstRate, int seconds) throws Exception {
    Measurement latest = warmUp(firstRate, 1);
    for (int second = 1; second < seconds; second++) {
      double micros = latest.cpuMicros() + latest.cpuMicros(Meters.GENERATOR);
      int next = (int) Math.min(2.0 * rate, cores * 1e6 / micros);
      offer(Math.max(1, Math.min(Callers.MAX_RATE, next)));
      bench.testbed().pause(Duration.ofSeconds(1));
      latest = sample();
    }
    settle();
    return rate;
  }

  private void requireRefusalOfWrongPassword() throws Exception {
    var impostor = new Subscriber(ServerHome.username(0), ServerHome.REALM, "wrong", load.login());
    Callers caller = generator.callers(load, List.of(impostor), port);
    caller.offer(1, 1);
    bench.testbed().await("a call with a wrong password", caller::isIdle);
    if (sample().calls().completed() > 0) {
      throw new Failure("A call with a wrong password completed");
    }
  }

  /** Makes calls at a fixed rate. Those that have not ended 5 s after the last was due fail. */
  public Measurement measure(int perSecond, int seconds) throws Exception {
    settle();
    sample();
    rate = perSecond;
    callers.offer(perSecond, (long) perSecond * seconds);
    bench.testbed().pause(Duration.ofSeconds(seconds));
    drain();
    return sample();
  }

  /** Starts calls at this rate from now on, until {@link #settle} or {@link #measure}. */
  public void offer(int perSecond) {
    rate = perSecond;
    callers.offer(perSecond, Long.MAX_VALUE);
  }

  /** Returns what has happened since the last sample or measurement, and lets the calls go on. */
  public Measurement sample() {
    Tally calls = generator.take();
    if (calls.leakedCredentials() > 0) {
      throw new Failure("The callers' credentials reached the callee");
    }
    Meters.Reading earlier = last;
    last = meters.read();
    return new Measurement(rate, calls, last.since(earlier));
  }

  /** Starts no more calls, and ends those under way as {@link #measure} does. */
  public void settle() throws Exception {
    callers.pause();
    drain();
  }

  private void drain() throws Exception {
    long end = System.nanoTime() + PATIENCE.toNanos();
    bench.testbed().await("the last calls", () -> callers.isIdle() || System.nanoTime() - end > 0);
    callers.abandon();
    generator.abandon();
  }

  @Override
  public void close() {
    generator.close();
    meters.close();
  }
}
