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

/**
 * The turns are short, so most transactions, ours and Kamailio's, expire between them and their
 * freeing is not counted. The {@code sipp} experiment measures the steady state.
 */
@Command(name = "cost", description = "Compare the CPU of a call with Kamailio's.")
public final class CostExperiment extends Experiment {
  private static final int BATCH_MICROS = 750;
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
        stateful(heat, testbed, figures);
      }
    }
    if (parts.contains(Part.DIGEST) || parts.contains(Part.PROXYCHAIN)) {
      try (var heat = new Heat(bench, pace, figures)) {
        stateless(heat);
      }
    }
    if (parts.contains(Part.JAIN)) {
      try (var heat = new Heat(bench, pace, figures)) {
        Lane open = heat.enter("JAIN-SIP, open", ProxySetup.statelessJainSipSample(), OPEN);
        Lane chain =
            heat.enter("JAIN-SIP, Proxychain", ProxySetup.statelessJainSipSample(), PROXYCHAIN);
        heat.run();
        heat.compareCpu(chain, open);
      }
    }
  }

  private void stateful(Heat heat, Testbed testbed, Figures figures) throws Exception {
    List<Runnable> ratios = new ArrayList<>();
    ProxySetup proxy = ProxySetup.stateful();
    Kamailio kamailio = Kamailio.inMemory().withTransactions();
    Lane theirs = heat.enter("Kamailio with tm, Digest", kamailio, DIGEST);
    if (parts.contains(Part.PROXYCHAIN)) {
      heat.enter("Kamailio with tm, open", kamailio, OPEN);
      ratios.add(proxychain(heat, "stateful", proxy, theirs));
    }
    if (!Collections.disjoint(parts, Set.of(Part.DIGEST, Part.BATCHING, Part.SHAKEN))) {
      Lane ours = heat.enter("stateful, Leased Digest", proxy, DIGEST);
      ratios.add(() -> heat.compareCpu(ours, theirs));
      if (parts.contains(Part.BATCHING)) {
        Lane batched =
            heat.enter(
                ours.name() + ", batches of " + BATCH_MICROS + " us",
                proxy.with("--batch-micros=" + BATCH_MICROS),
                DIGEST);
        ratios.add(() -> heat.compareCpu(batched, theirs));
        ratios.add(() -> heat.compareCpu(batched, ours));
      }
      if (parts.contains(Part.SHAKEN)) {
        ratios.add(signing(heat, ours, theirs, SigningKeys.of(testbed, "P-256"), figures));
      }
    }
    heat.run();
    ratios.forEach(Runnable::run);
  }

  private void stateless(Heat heat) throws Exception {
    List<Runnable> ratios = new ArrayList<>();
    Lane theirs = heat.enter("Kamailio, Digest", Kamailio.inMemory(), DIGEST);
    if (parts.contains(Part.PROXYCHAIN)) {
      heat.enter("Kamailio, open", Kamailio.inMemory(), OPEN);
      ratios.add(proxychain(heat, "stateless", ProxySetup.stateless(), theirs));
    }
    if (parts.contains(Part.DIGEST)) {
      Lane ours = heat.enter("stateless, Leased Digest", ProxySetup.stateless(), DIGEST);
      ratios.add(() -> heat.compareCpu(ours, theirs));
    }
    heat.run();
    ratios.forEach(Runnable::run);
  }

  private static Runnable proxychain(Heat heat, String mode, ProxySetup proxy, Lane theirs)
      throws Exception {
    Lane open = heat.enter(mode + ", open", proxy, OPEN);
    Lane chain = heat.enter(mode + ", Proxychain", proxy, PROXYCHAIN);
    return () -> {
      heat.compareCpu(chain, theirs);
      heat.compareCpu(chain, open);
    };
  }

  private static Runnable signing(
      Heat heat, Lane ours, Lane theirs, SigningKeys keys, Figures figures) throws Exception {
    Lane theySign =
        heat.enter(
            "Kamailio with tm, Digest, SHAKEN",
            Kamailio.inMemory().withTransactions().signingWith(keys.files().key()),
            DIGEST);
    Lane weSign =
        heat.enter(
            "stateful, Leased Digest, SHAKEN",
            keys.signing(ProxySetup.stateful()).with("--identity-attest=A"),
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
