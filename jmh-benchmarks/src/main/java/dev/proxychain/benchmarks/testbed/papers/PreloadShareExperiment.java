package dev.proxychain.benchmarks.testbed.papers;

import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Harness;
import dev.proxychain.benchmarks.testbed.rig.Measurement;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "dacosta-preload", description = "Calls when only some users are preloaded.")
public final class PreloadShareExperiment extends Experiment {
  private static final int QUARTERS = 4;
  // What the paper's proxies completed at first, in percent, with one to four quarters preloaded.
  private static final double[] PAPER_COMPLETED = {10, 20, 30, 100};

  @Mixin private final Pace pace = new Pace(10_000, 2000, 12, 2).inSteadyState();

  private int nextStranger;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    pace.check(this, testbed, figures);
    int calls = pace.rate() * pace.seconds();
    int warmingRounds = pace.isQuick() ? 1 : 8;
    // A stranger calls only once, and is cached afterwards.
    int strangers = calls * (2 * pace.rounds() + warmingRounds);
    var serverHome = new ServerHome(testbed, testbed.file("site"));
    serverHome.prepare(pace.users() + strangers, pace.users(), figures);
    nextStranger = pace.users();
    var bench = new Bench(testbed, serverHome, serverHome.serve(0), pace.users());
    Harness harness = bench.harness(DacostaExperiment.DISTANT, DacostaExperiment.CHALLENGED);
    harness.warmUp(pace.rate(), pace.warmUp());
    // The fetching path has to be compiled too.
    for (int round = 0; round < warmingRounds; round++) {
      measure(harness, 1, calls);
    }

    String offered = pace.rate() + " calls/s are offered, with the server 33 ms away.";
    Chart completed =
        figures.chart(
            "Dacosta and Traynor: calls completed when some users are preloaded",
            "% of those offered",
            offered + " The paper offered 10,000 to six proxies.");
    Chart setUp =
        figures.chart(
            "Dacosta and Traynor: set-up when some users are preloaded", "mean ms", offered);
    for (int quarters = QUARTERS; quarters >= 1; quarters--) {
      List<Measurement> rounds = new ArrayList<>();
      for (int round = 0; round < pace.rounds(); round++) {
        rounds.add(measure(harness, quarters, calls));
        testbed.say(quarters + " quarters at " + rounds.get(round));
      }
      String name = 100 * quarters / QUARTERS + "% preloaded";
      figures.putIn("contenders", name, rounds.stream().map(Measurement::toMap).toList());
      completed.add(
          name,
          Spread.of(rounds, one -> 100.0 * one.calls().completed() / calls),
          PAPER_COMPLETED[quarters - 1]);
      setUp.add(name, Spread.of(rounds, one -> one.calls().meanSetUpMillis()));
    }
  }

  private Measurement measure(Harness harness, int preloadedQuarters, int calls) throws Exception {
    int[] callers = new int[calls];
    for (int n = 0; n < calls; n++) {
      callers[n] = n % QUARTERS < preloadedQuarters ? n % pace.users() : nextStranger++;
    }
    harness.callAs(IntStream.of(callers));
    return harness.measure(pace.rate(), pace.seconds());
  }
}
