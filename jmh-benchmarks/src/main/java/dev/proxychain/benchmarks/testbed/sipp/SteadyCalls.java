package dev.proxychain.benchmarks.testbed.sipp;

import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * CPU, set-up time, memory and allocation at a steady rate. Each turn is measured only after its
 * first transactions have expired, so that as many are freed as are made, and the tables are full.
 */
final class SteadyCalls {
  // A second more than a finished transaction is kept: 64 times T1, and tm's wt_timer.
  private static final int OUR_LEAD_IN_SECONDS = 33;
  private static final int TM_LEAD_IN_SECONDS = 6;

  private final Testbed testbed;
  private final Launcher launcher;
  private final Sipp sipp;
  private final SippOptions options;
  private final Figures figures;

  SteadyCalls(Testbed testbed, Launcher launcher, Sipp sipp, SippOptions options, Figures figures) {
    this.testbed = testbed;
    this.launcher = launcher;
    this.sipp = sipp;
    this.options = options;
    this.figures = figures;
  }

  void run(Mode mode, int rate) throws Exception {
    Map<Product, ProxyUnderTest> proxies = new EnumMap<>(Product.class);
    for (Product product : Product.values()) {
      ProxyUnderTest proxy = launcher.proxy(product, mode, sipp.callee());
      proxies.put(product, proxy);
      // First, since the JIT compiles again whatever takes a new branch.
      WrongPassword.requireCallRefused(testbed, product, proxy);
    }
    var rounds = new Rounds(testbed, figures, mode.label());
    rounds.run(
        options.roundsOr(mode == Mode.STATEFUL ? 2 : 3),
        (product, round) ->
            measure(
                product, requireNonNull(proxies.get(product)), rate, leadIn(product, mode, round)));
    rounds.compare("Milliseconds of set-up more than ", Rounds.SET_UP, (a, b) -> a - b);
    measureAllocation(requireNonNull(proxies.get(Product.PROXYCHAIN)), mode, rate);
    proxies.values().forEach(ProxyUnderTest::close);
  }

  /** Measures one turn of a stateful proxy of ours. */
  double cpuMicrosEach(ProxyUnderTest proxy, int round) throws Exception {
    int leadIn = leadIn(Product.PROXYCHAIN, Mode.STATEFUL, round);
    return requireNonNull(
            measure(Product.PROXYCHAIN, proxy, options.statefulRate, leadIn).get(Rounds.CPU))
        .doubleValue();
  }

  private int leadIn(Product product, Mode mode, int round) {
    boolean ours = product == Product.PROXYCHAIN;
    int warmUp = ours && round == 0 ? options.warmUp : 1;
    if (mode == Mode.STATELESS || options.quick) {
      return warmUp;
    }
    return Math.max(warmUp, ours ? OUR_LEAD_IN_SECONDS : TM_LEAD_IN_SECONDS);
  }

  private Map<String, Number> measure(Product product, ProxyUnderTest proxy, int rate, int leadIn)
      throws Exception {
    int leadInCalls = rate * leadIn;
    int calls = rate * options.seconds;
    Sipp.Series series = sipp.call(proxy, rate, leadInCalls + calls);
    testbed.pause(Duration.ofSeconds(leadIn));
    ProxyUnderTest.Cpu before = proxy.cpu();
    Instant from = Instant.now();
    testbed.pause(Duration.ofSeconds(options.seconds));
    ProxyUnderTest.Cpu used = proxy.cpu().since(before);
    Instant to = Instant.now();
    CallLog all = series.finish();
    CallLog steady = all.after(leadInCalls);
    if (steady.completed() == 0) {
      throw new Failure("No call through " + product.label() + " completed");
    }
    int failed = calls - steady.completed();
    figures.expect(
        failed == 0 || product != Product.PROXYCHAIN, failed + " calls failed at " + rate + "/s");

    long answered = all.answeredBetween(from, to);
    Map<String, Number> measured = new LinkedHashMap<>();
    measured.put(Rounds.CPU, used.microsEach(answered));
    measured.put(Rounds.SERVER_CPU, used.serverMicrosEach(answered));
    measured.put(Rounds.SET_UP, steady.medianSetUpMillis());
    measured.put("callsPerSecond", answered * 1e9 / Duration.between(from, to).toNanos());
    measured.put("failed", failed);
    measured.put("failedInLeadIn", leadInCalls - (all.completed() - steady.completed()));
    measured.put("peakResidentMegabytes", proxy.peakResidentMegabytes());
    return measured;
  }

  /** Runs after the rounds, since attaching to the JVM costs it CPU and memory. */
  private void measureAllocation(ProxyUnderTest proxy, Mode mode, int rate) throws Exception {
    Allocation before = Allocation.of(testbed, proxy.process());
    double calls = sipp.call(proxy, rate, rate * options.seconds).finish().completed();
    Allocation after = Allocation.of(testbed, proxy.process());
    double bytes = after.bytesSince(before) / calls;
    double error = after.roundingSince(before) / calls;
    testbed.say(
        String.format(
            Locale.ROOT, "%s, bytes allocated a call: %.0f +- %.0f", mode.label(), bytes, error));
    figures.putIn(mode.label(), "allocatedBytesPerCall", bytes);
    figures.putIn(mode.label(), "allocatedBytesPerCallError", error);
  }
}
