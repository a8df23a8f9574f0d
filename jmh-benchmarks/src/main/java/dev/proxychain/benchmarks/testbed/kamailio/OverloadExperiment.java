package dev.proxychain.benchmarks.testbed.kamailio;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Harness;
import dev.proxychain.benchmarks.testbed.rig.Measurement;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.RateSearch;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "overload", description = "Offer the proxy twice its capacity, in both modes.")
public final class OverloadExperiment extends Experiment {
  private static final Duration STEP = Duration.ofMillis(500);
  private static final int MAX_RECOVERY_STEPS = 80;
  private static final int QUIET_STEPS = 4;

  @Mixin private final Pace pace = new Pace(10_000, 4000, 20, 3);

  private record Round(Measurement overload, double recoverySeconds) {}

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    Bench bench = pace.start(this, testbed, figures);
    try (Harness harness = bench.harness(ProxySetup.stateful(), Load.of(Login.DIGEST))) {
      overload("stateful", harness, testbed, figures);
    }
    try (Harness harness = bench.harness(ProxySetup.stateless(), Load.of(Login.DIGEST))) {
      overload("stateless", harness, testbed, figures);
    }
  }

  private void overload(String mode, Harness harness, Testbed testbed, Figures figures)
      throws Exception {
    harness.warmUp(pace.rate(), pace.warmUp());
    var search = new RateSearch(testbed, pace, figures);
    int peak =
        (int) search.highestClean(mode + ", Leased Digest", harness, 2 * pace.rate()).median();
    List<Round> rounds = new ArrayList<>();
    for (int round = 0; round < pace.rounds(); round++) {
      harness.settle();
      harness.offer(Math.min(Callers.MAX_RATE, Math.max(1, 2 * peak)));
      // The first seconds fill the queues, and would flatter the result.
      testbed.pause(Duration.ofSeconds(pace.seconds()).dividedBy(2));
      harness.sample();
      testbed.pause(Duration.ofSeconds(2L * pace.seconds()));
      Measurement overload = harness.sample();
      testbed.say("Overloaded at " + overload);
      rounds.add(new Round(overload, recover(testbed, harness, Math.max(1, peak / 2))));
    }
    figures.putIn(mode, "overloads", rounds.stream().map(round -> round.overload.toMap()).toList());
    figures.putIn(
        mode,
        "offeredOverPeak",
        Spread.of(rounds, one -> one.overload.calls().started() / one.overload.seconds() / peak));
    figures.putIn(
        mode,
        "completedOverPeak",
        Spread.of(rounds, one -> one.overload.completedPerSecond() / peak));
    figures.putIn(mode, "recoverySeconds", Spread.of(rounds, Round::recoverySeconds));
  }

  /** Drops to a rate, and returns how long calls still failed or messages were sent again. */
  private static double recover(Testbed testbed, Harness harness, int rate) throws Exception {
    harness.offer(rate);
    int lastTroubled = 0;
    for (int step = 1; step <= lastTroubled + QUIET_STEPS && step <= MAX_RECOVERY_STEPS; step++) {
      testbed.pause(STEP);
      if (!harness.sample().isClean()) {
        lastTroubled = step;
      }
    }
    double seconds = lastTroubled * STEP.toMillis() / 1000.0;
    testbed.say("Clean again after " + seconds + " s");
    return seconds;
  }
}
