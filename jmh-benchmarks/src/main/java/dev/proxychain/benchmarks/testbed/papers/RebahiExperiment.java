package dev.proxychain.benchmarks.testbed.papers;

import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Contender;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.SigningKeys;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "rebahi", description = "Calls through a signing and a verifying proxy.")
public final class RebahiExperiment extends Experiment {
  /** The contender that neither signs nor verifies. */
  public static final String UNSIGNED = "no signature";

  /** The second proxy's name among a call's processes. */
  public static final String VERIFIER = "verifier";

  private static final double PAPER_UNSIGNED_RATE = 920;

  /** A key of the paper's table 2, with its calls a second there. */
  private record Suite(String algorithm, String key, double paperRate) {
    String name() {
      return algorithm + " " + key;
    }
  }

  private static final List<Suite> SUITES =
      List.of(
          new Suite("rsa-sha1", "RSA-1024", 123),
          new Suite("ecc-sha1", "secp160r1", 263),
          new Suite("rsa-sha1", "RSA-2048", 28),
          new Suite("ecc-sha1", "secp224r1", 128),
          new Suite("rsa-sha1", "RSA-3072", 12),
          new Suite("ecc-sha1", "P-256", 104),
          new Suite("ES256", "P-256", Double.NaN));

  @Mixin private final Pace pace = new Pace(1000, 200, 15, 1).atEqualLoad();

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    Bench bench = pace.start(this, testbed, figures);
    Chart rates =
        figures.chart(
            "Rebahi et al.: calls through a signing and a verifying proxy",
            "calls/s",
            "Extrapolated from CPU per call to a core for each proxy; the busier one sets the rate.");
    try (var comparison = new Comparison(bench, pace, figures)) {
      Load load = Load.of(Login.NONE);
      Map<Variant, Double> variants = new LinkedHashMap<>();
      Contender plain =
          ProxySetup.stateless().inFrontOf(ProxySetup.stateless().named(VERIFIER), Link.UDP);
      variants.put(comparison.enter(UNSIGNED, plain, load), PAPER_UNSIGNED_RATE);
      for (Suite suite : pace.isQuick() ? SUITES.subList(1, 2) : SUITES) {
        variants.put(comparison.enter(suite.name(), pair(testbed, suite), load), suite.paperRate);
      }
      comparison.run();
      variants.forEach(
          (variant, paperRate) ->
              rates.add(
                  variant.name(),
                  variant.spread(
                      one -> 1e6 / Math.max(one.cpuMicros(Meters.PROXY), one.cpuMicros(VERIFIER))),
                  paperRate));
    }
  }

  /** The verifier refuses an unsigned call, so each call that completes was signed and checked. */
  private static Contender pair(Testbed testbed, Suite suite) {
    var keys = SigningKeys.of(testbed, suite.key);
    ProxySetup proxy = ProxySetup.stateless().with("--identity-allow-weak-keys");
    ProxySetup signer =
        keys.signing(proxy)
            .with(
                "--identity-alg=" + suite.algorithm,
                "--trust=" + Testbed.LOOPBACK,
                "--identity-sign-for=" + Testbed.LOOPBACK);
    return signer.inFrontOf(keys.verifying(proxy).named(VERIFIER), Link.UDP);
  }
}
