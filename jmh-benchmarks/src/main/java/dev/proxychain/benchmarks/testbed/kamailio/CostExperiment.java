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
import dev.proxychain.benchmarks.testbed.rig.SigningKeys;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "cost", description = "Compare the CPU of a call with Kamailio's.")
public final class CostExperiment extends Experiment {
  private static final Load OPEN = Load.of(Login.NONE);
  private static final Load DIGEST = Load.of(Login.DIGEST);
  private static final Load PROXYCHAIN = Load.of(Login.PROXYCHAIN);

  enum Part {
    DIGEST,
    BATCHING,
    PROXYCHAIN,
    SHAKEN,
    JAIN
  }

  @Mixin private final Pace pace = new Pace(10_000, 2000, 30, 3);

  @Option(
      names = "--only",
      paramLabel = "PART",
      split = ",",
      description =
          "Some of ${COMPLETION-CANDIDATES}. Default: all but JAIN, which needs a lower rate.")
  private Set<Part> parts = EnumSet.complementOf(EnumSet.of(Part.JAIN));

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    Bench bench = pace.start(this, testbed, figures);
    if (!parts.equals(Set.of(Part.JAIN))) {
      try (var heat = new Heat(bench, pace, figures)) {
        againstKamailio(heat, testbed, figures);
      }
    }
    if (parts.contains(Part.JAIN)) {
      try (var heat = new Heat(bench, pace, figures)) {
        Lane open = heat.enter("JAIN-SIP, open", ProxySetup.jainStateless(), OPEN);
        Lane chain = heat.enter("JAIN-SIP, Proxychain", ProxySetup.jainStateless(), PROXYCHAIN);
        heat.run();
        heat.compareCpu(chain, open);
      }
    }
  }

  private void againstKamailio(Heat heat, Testbed testbed, Figures figures) throws Exception {
    List<Runnable> comparisons = new ArrayList<>();
    Lane theirs = heat.enter("Kamailio, Digest", Kamailio.inMemory(), DIGEST);
    if (parts.contains(Part.PROXYCHAIN)) {
      heat.enter("Kamailio, open", Kamailio.inMemory(), OPEN);
      Lane open = heat.enter("Netty, open", ProxySetup.netty(), OPEN);
      Lane chain = heat.enter("Netty, Proxychain", ProxySetup.netty(), PROXYCHAIN);
      comparisons.add(() -> heat.compareCpu(chain, theirs));
      comparisons.add(() -> heat.compareCpu(chain, open));
    }
    if (!Collections.disjoint(parts, Set.of(Part.DIGEST, Part.BATCHING, Part.SHAKEN))) {
      Lane ours = heat.enter("Netty, Leased Digest", ProxySetup.netty(), DIGEST);
      comparisons.add(() -> heat.compareCpu(ours, theirs));
      if (parts.contains(Part.BATCHING)) {
        for (int micros : List.of(0, 3000)) {
          Lane other =
              heat.enter(
                  ours.name() + ", batches of " + micros + " us",
                  ProxySetup.netty().with("--batch-micros=" + micros),
                  DIGEST);
          comparisons.add(() -> heat.compareCpu(other, theirs));
        }
      }
      if (parts.contains(Part.SHAKEN)) {
        comparisons.add(signing(heat, ours, theirs, SigningKeys.of(testbed, "P-256"), figures));
      }
    }
    heat.run();
    comparisons.forEach(Runnable::run);
  }

  private static Runnable signing(
      Heat heat, Lane ours, Lane theirs, SigningKeys keys, Figures figures) throws Exception {
    Lane theySign =
        heat.enter(
            "Kamailio, Digest, SHAKEN",
            Kamailio.inMemory().signingWith(keys.files().key()),
            DIGEST);
    Lane weSign =
        heat.enter(
            "Netty, Leased Digest, SHAKEN",
            keys.signing(ProxySetup.netty()).with("--identity-attest=A"),
            DIGEST);
    return () -> {
      for (Lane lane : List.of(theySign, weSign)) {
        figures.expect(
            lane.rounds().stream().allMatch(one -> one.calls().signed() >= one.calls().completed()),
            lane.name() + " left calls unsigned");
      }
      heat.compare(
          "CPU that SHAKEN adds, ours over Kamailio's",
          round ->
              (weSign.cpuMicros(round) - ours.cpuMicros(round))
                  / (theySign.cpuMicros(round) - theirs.cpuMicros(round)));
    };
  }
}
