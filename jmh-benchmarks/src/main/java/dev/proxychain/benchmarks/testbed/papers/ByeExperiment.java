package dev.proxychain.benchmarks.testbed.papers;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "dacosta-bye", description = "Authenticate BYE too, at three chain lengths.")
public final class ByeExperiment extends Experiment {
  /** A chain length, with the paper's calls a second for INVITE alone and with BYE. */
  private record Length(int links, double paperAlone, double paperWithBye) {}

  private static final List<Length> LENGTHS =
      List.of(
          new Length(10, 19_700, 12_000),
          new Length(20, Double.NaN, 14_000),
          new Length(30, Double.NaN, 12_000));

  // Few users, so that every chain is replaced within a round.
  @Mixin private final Pace pace = new Pace(100, 1000, 10, 3).inSteadyState();

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    pace.check(this, testbed, figures);
    ProxySetup proxy = DacostaExperiment.DISTANT.with("--fetch=on-demand");
    Load alone = DacostaExperiment.CHALLENGED;
    Map<Variant, Double> variants = new LinkedHashMap<>();
    try (var comparison = new Comparison(testbed, pace, figures)) {
      for (Length length : pace.isQuick() ? LENGTHS.subList(0, 1) : LENGTHS) {
        Bench bench =
            Bench.start(testbed, figures, pace.users(), DacostaExperiment.chainsOf(length.links));
        String suffix = ", length " + length.links;
        variants.put(comparison.enter("INVITE" + suffix, bench, proxy, alone), length.paperAlone);
        variants.put(
            comparison.enter("INVITE and BYE" + suffix, bench, proxy, alone.withAuthenticatedBye()),
            length.paperWithBye);
      }
      comparison.run();
      Variant base = variants.keySet().iterator().next();
      Chart rates =
          figures.chart(
              "Dacosta and Traynor: authenticating BYE too",
              "calls/s, INVITE at length 10 = 100",
              "Ours is extrapolated from the CPU of proxy and server.");
      variants.forEach(
          (variant, paperRate) ->
              rates.add(
                  variant.name(),
                  comparison.inRounds(
                      round -> 100 * base.cpuMicros(round) / variant.cpuMicros(round)),
                  100 * paperRate / LENGTHS.get(0).paperAlone));
    }
  }
}
