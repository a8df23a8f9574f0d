package dev.proxychain.benchmarks.testbed.papers;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Harness;
import dev.proxychain.benchmarks.testbed.rig.Measurement;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.RateSearch;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "dacosta",
    description = "Peak rate, server load and set-up time, as in the Proxychain paper.")
public final class DacostaExperiment extends Experiment {
  /** The contender that asks the server on every call. */
  public static final String DIGEST = "Digest";

  /** The same calls with no such question. */
  public static final String LEASED_DIGEST = "Leased Digest";

  /** The contender that is challenged on every call, and prefetches chains of length 10. */
  public static final String PROXYCHAIN = "Proxychain";

  public static final int CHAIN_LENGTH = 10;

  static final Duration ROUND_TRIP = Duration.ofMillis(33);
  static final ProxySetup DISTANT = ProxySetup.stateless().withServerAway(ROUND_TRIP);
  static final Load CHALLENGED = Load.of(Login.PROXYCHAIN_CHALLENGED);

  private static final double PAPER_PROXIES = 6;
  // So slow that a call has ended before the same phone's next one begins.
  private static final int ONE_PHONES_RATE = 20;

  // Each user spends one whole chain in a round, so no round misses the replacements.
  @Mixin private final Pace pace = new Pace(400, 2000, 12, 2).inSteadyState();

  static String[] chainsOf(int length) {
    return new String[] {"--chain-length=" + length, "--max-chain-length=" + length};
  }

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    Bench bench = pace.start(this, testbed, figures, chainsOf(CHAIN_LENGTH));
    try (var comparison = new Comparison(bench, pace, figures)) {
      Variant open = comparison.enter("no authentication", DISTANT, Load.of(Login.NONE));
      Variant digest =
          comparison.enter(DIGEST, DISTANT.with("--fetch=every-request"), Load.of(Login.DIGEST));
      Variant leased = comparison.enter(LEASED_DIGEST, DISTANT, Load.of(Login.DIGEST));
      Variant chain = comparison.enter(PROXYCHAIN, DISTANT, CHALLENGED);
      Variant onDemand =
          comparison.enter(
              "Proxychain, no prefetch", DISTANT.with("--fetch=on-demand"), CHALLENGED);
      comparison.run();

      Chart server =
          figures.chart(
              "Dacosta and Traynor: the server's load",
              "CPU microseconds a call",
              "Chains have the paper's length of 10. The paper's database used 175% of a core at 1,160 calls/s, and under 5% at 19,700.");
      server.add(DIGEST, serverCpu(digest), 1.75e6 / 1160);
      server.add(LEASED_DIGEST, serverCpu(leased));
      server.add(PROXYCHAIN, serverCpu(chain), 0.05e6 / 19_700);

      Chart setUp =
          figures.chart(
              "Dacosta and Traynor: set-up time",
              "ms",
              "The mean for one phone, with the server 33 ms away.");
      setUp.add(open.name(), meanSetUp(open.harness()), 1.47);
      setUp.add(DIGEST, meanSetUp(digest.harness()), 36);
      setUp.add(LEASED_DIGEST, meanSetUp(leased.harness()));
      // In the paper nine calls took 2.27 ms, and the tenth 36.28.
      setUp.add(onDemand.name(), meanSetUp(onDemand.harness()), (9 * 2.27 + 36.28) / 10);
      setUp.add(PROXYCHAIN, meanSetUp(chain.harness()), 2.67);

      var search = new RateSearch(testbed, pace, figures);
      Chart peaks =
          figures.chart(
              "Dacosta and Traynor: peak rate of one proxy",
              "calls/s",
              "Ours shares two cores with its server and its phones. The paper's is a sixth of what six proxies reached.");
      peaks.add(open.name(), peak(search, open), 24_000 / PAPER_PROXIES);
      peaks.add(DIGEST, peak(search, digest), 1160 / PAPER_PROXIES);
      peaks.add(LEASED_DIGEST, peak(search, leased));
      peaks.add(PROXYCHAIN, peak(search, chain), 19_700 / PAPER_PROXIES);
    }
  }

  private static Spread serverCpu(Variant variant) {
    return variant.spread(one -> one.cpuMicros(Meters.SERVER));
  }

  private Spread meanSetUp(Harness harness) throws Exception {
    harness.callAs(IntStream.of(0));
    List<Measurement> rounds = new ArrayList<>();
    for (int round = 0; round < pace.rounds(); round++) {
      rounds.add(harness.measure(ONE_PHONES_RATE, pace.seconds()));
    }
    harness.callAs(IntStream.range(0, pace.users()));
    return Spread.of(rounds, one -> one.calls().meanSetUpMillis());
  }

  private static Spread peak(RateSearch search, Variant variant) throws Exception {
    double micros =
        variant.spread(one -> one.cpuMicros() + one.cpuMicros(Meters.GENERATOR)).median();
    return search.highestClean(variant.name(), variant.harness(), (int) (1.6e6 / micros));
  }
}
