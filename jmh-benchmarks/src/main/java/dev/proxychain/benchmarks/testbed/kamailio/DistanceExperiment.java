package dev.proxychain.benchmarks.testbed.kamailio;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Heat;
import dev.proxychain.benchmarks.testbed.rig.Heat.Lane;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.RateSearch;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Stand;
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
    try (var heat = new Heat(bench, pace, figures)) {
      Lane open = heat.enter("stateful, open", ProxySetup.stateful(), Load.of(Login.NONE));
      Lane ours = heat.enter("stateful, Leased Digest", distant, DIGEST);
      Lane chain = heat.enter("stateful, Proxychain", distant, Load.of(Login.PROXYCHAIN));
      Lane many =
          heat.enter(
              "Kamailio with tm, 100 workers",
              Kamailio.before(database, roundTrip, MANY_WORKERS).withTransactions(),
              DIGEST);
      Lane stateless =
          heat.enter(
              "stateless, Leased Digest", ProxySetup.stateless().withServerAway(roundTrip), DIGEST);
      Lane manyStateless =
          heat.enter(
              "Kamailio, 100 workers", Kamailio.before(database, roundTrip, MANY_WORKERS), DIGEST);
      heat.run();
      heat.compareCpu(ours, many);
      heat.compareCpu(chain, many);
      heat.compareCpu(stateless, manyStateless);
      for (Lane lane : List.of(ours, chain, many)) {
        heat.compare(
            "Milliseconds of set-up that " + lane.name() + " adds",
            round -> setUpMillis(lane, round) - setUpMillis(open, round));
      }

      // A worker makes one query in a round trip, which bounds Kamailio's rate.
      var search = new RateSearch(testbed, pace, figures);
      Spread ourRate = search.highestClean(ours.name(), ours.stand(), 3 * pace.rate());
      Spread manyRate =
          search.highestClean(many.name(), many.stand(), MANY_WORKERS * 900 / roundTripMillis);
      try (Stand few =
          bench.stand(
              Kamailio.before(database, roundTrip, USUAL_WORKERS).withTransactions(), DIGEST)) {
        int bound = USUAL_WORKERS * 1000 / roundTripMillis;
        few.warmUp(Math.min(pace.rate(), bound / 2), 1);
        Spread fewRate = search.highestClean("Kamailio with tm, 8 workers", few, bound);
        figures.put("rateOverEightWorkers", ourRate.median() / fewRate.median());
        figures.put("rateOverHundredWorkers", ourRate.median() / manyRate.median());
      }
    }
  }

  private static double setUpMillis(Lane lane, int round) {
    return lane.rounds().get(round).calls().setUpMillis(0.5);
  }
}
