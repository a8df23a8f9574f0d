package dev.proxychain.benchmarks.testbed.papers;

import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "salsano", description = "The eight scenarios of Salsano et al., on JAIN-SIP.")
public final class SalsanoExperiment extends Experiment {
  private static final Load OPEN = Load.of(Login.NONE);
  private static final Load DIGEST = Load.of(Login.DIGEST);

  /** A row of the paper's table 2. Its stateless proxy sees no BYE. */
  private record Scenario(String name, boolean stateful, Load load, double paperCost) {}

  private static final List<Scenario> SCENARIOS =
      List.of(
          new Scenario("1 stateless, open, UDP", false, OPEN, 100),
          new Scenario("2 stateless, Digest, UDP", false, DIGEST, 177),
          new Scenario("3 stateless, Digest, TCP", false, DIGEST.withCalleeSide(Link.TCP), 180),
          new Scenario("4 stateless, Digest, TLS", false, DIGEST.withCalleeSide(Link.TLS), 182),
          new Scenario("5 stateful, open, UDP", true, OPEN, 166),
          new Scenario("6 stateful, Digest, UDP", true, DIGEST, 239),
          new Scenario("7 stateful, Digest, TCP", true, DIGEST.withCalleeSide(Link.TCP), 253),
          new Scenario("8 stateful, Digest, TLS", true, DIGEST.withCalleeSide(Link.TLS), 256));

  @Mixin private final Pace pace = new Pace(1000, 400, 15, 2).atEqualLoad();

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    try (var comparison = new Comparison(pace.start(this, testbed, figures), pace, figures)) {
      List<Scenario> scenarios = pace.isQuick() ? SCENARIOS.subList(0, 2) : SCENARIOS;
      List<Variant> variants = new ArrayList<>();
      for (Scenario scenario : scenarios) {
        variants.add(
            scenario.stateful
                ? comparison.enter(scenario.name, ProxySetup.jainSipSample(), scenario.load)
                : comparison.enter(
                    scenario.name,
                    ProxySetup.statelessJainSipSample(),
                    scenario.load.withoutBye()));
      }
      Variant unchallenged =
          comparison.enter(
              "stateless, Digest with no challenge, UDP",
              ProxySetup.statelessJainSipSample(),
              Load.of(Login.DIGEST_UNCHALLENGED).withoutBye());
      comparison.run();

      Variant open = variants.get(0);
      Chart costs =
          figures.chart(
              "Salsano et al.: cost of a call",
              "scenario 1 = 100",
              "CPU of the JAIN-SIP sample proxy and the server.");
      for (int n = 0; n < variants.size(); n++) {
        Variant variant = variants.get(n);
        costs.add(
            variant.name(),
            comparison.inRounds(round -> 100 * variant.cpuMicros(round) / open.cpuMicros(round)),
            scenarios.get(n).paperCost);
      }
      divideAddedCost(comparison, open, variants.get(1), unchallenged, figures);
    }
  }

  private static void divideAddedCost(
      Comparison comparison, Variant open, Variant digest, Variant unchallenged, Figures figures) {
    ToDoubleFunction<Integer> messages =
        round ->
            100
                * (digest.cpuMicros(round) - unchallenged.cpuMicros(round))
                / (digest.cpuMicros(round) - open.cpuMicros(round));
    Chart shares =
        figures.chart(
            "Salsano et al.: what Digest adds",
            "%",
            "The messages' share is what a phone saves by using its nonce again.");
    shares.add("the challenge's three messages", comparison.inRounds(messages), 70);
    shares.add(
        "checking the answer", comparison.inRounds(n -> 100 - messages.applyAsDouble(n)), 30);
  }
}
