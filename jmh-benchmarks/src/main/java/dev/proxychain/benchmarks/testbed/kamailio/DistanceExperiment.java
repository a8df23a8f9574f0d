package dev.proxychain.benchmarks.testbed.kamailio;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Harness;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.RateSearch;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "distance",
    description = "Compare with Kamailio when the subscriber database is far away.")
public final class DistanceExperiment extends Experiment {
  private static final Load DIGEST = Load.of(Login.DIGEST);
  private static final int USUAL_WORKERS = 8;
  private static final int MANY_WORKERS = 100;

  @Mixin private final Pace pace = new Pace(10_000, 2000, 30, 3);

  @Option(names = "--round-trip-ms", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int roundTripMillis = 33;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("roundTripMillis", inRange("--round-trip-ms", roundTripMillis, 1, 1000));
    Duration roundTrip = Duration.ofMillis(roundTripMillis);
    Bench bench = pace.start(this, testbed, figures);
    MariaDb database = MariaDb.start(testbed, bench.users());
    ProxySetup distant = ProxySetup.stateful().withServerAway(roundTrip);
    try (var comparison = new Comparison(bench, pace, figures)) {
      Variant open = comparison.enter("stateful, open", ProxySetup.stateful(), Load.of(Login.NONE));
      Variant ours = comparison.enter("stateful, Leased Digest", distant, DIGEST);
      Variant chain = comparison.enter("stateful, Proxychain", distant, Load.of(Login.PROXYCHAIN));
      Variant many =
          comparison.enter(
              "Kamailio with tm, 100 workers",
              Kamailio.before(database, roundTrip, MANY_WORKERS).withTransactions(),
              DIGEST);
      Variant stateless =
          comparison.enter(
              "stateless, Leased Digest", ProxySetup.stateless().withServerAway(roundTrip), DIGEST);
      Variant manyStateless =
          comparison.enter(
              "Kamailio, 100 workers", Kamailio.before(database, roundTrip, MANY_WORKERS), DIGEST);
      comparison.run();
      comparison.compareCpu(ours, many);
      comparison.compareCpu(chain, many);
      comparison.compareCpu(stateless, manyStateless);
      for (Variant variant : List.of(ours, chain, many)) {
        comparison.compare(
            "Milliseconds of set-up that " + variant.name() + " adds",
            round -> setUpMillis(variant, round) - setUpMillis(open, round));
      }

      // A worker makes one query in a round trip, which bounds Kamailio's rate.
      var search = new RateSearch(testbed, pace, figures);
      Spread ourRate = search.highestClean(ours.name(), ours.harness(), 3 * pace.rate());
      Spread manyRate =
          search.highestClean(many.name(), many.harness(), MANY_WORKERS * 900 / roundTripMillis);
      try (Harness few =
          bench.harness(
              Kamailio.before(database, roundTrip, USUAL_WORKERS).withTransactions(), DIGEST)) {
        int bound = USUAL_WORKERS * 1000 / roundTripMillis;
        few.warmUp(Math.min(pace.rate(), bound / 2), 1);
        Spread fewRate = search.highestClean("Kamailio with tm, 8 workers", few, bound);
        figures.put("rateOverEightWorkers", ourRate.median() / fewRate.median());
        figures.put("rateOverHundredWorkers", ourRate.median() / manyRate.median());
      }
    }
  }

  private static double setUpMillis(Variant variant, int round) {
    return variant.rounds().get(round).calls().setUpMillis(0.5);
  }
}
