package dev.proxychain.benchmarks.testbed.kamailio;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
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
      try (var comparison = new Comparison(bench, pace, figures)) {
        stateful(comparison, testbed, figures);
      }
    }
    if (parts.contains(Part.DIGEST) || parts.contains(Part.PROXYCHAIN)) {
      try (var comparison = new Comparison(bench, pace, figures)) {
        stateless(comparison);
      }
    }
    if (parts.contains(Part.JAIN)) {
      try (var comparison = new Comparison(bench, pace, figures)) {
        Variant open =
            comparison.enter("JAIN-SIP, open", ProxySetup.statelessJainSipSample(), OPEN);
        Variant chain =
            comparison.enter(
                "JAIN-SIP, Proxychain", ProxySetup.statelessJainSipSample(), PROXYCHAIN);
        comparison.run();
        comparison.compareCpu(chain, open);
      }
    }
  }

  private void stateful(Comparison comparison, Testbed testbed, Figures figures) throws Exception {
    List<Runnable> ratios = new ArrayList<>();
    ProxySetup proxy = ProxySetup.stateful();
    Kamailio kamailio = Kamailio.inMemory().withTransactions();
    Variant theirs = comparison.enter("Kamailio with tm, Digest", kamailio, DIGEST);
    if (parts.contains(Part.PROXYCHAIN)) {
      comparison.enter("Kamailio with tm, open", kamailio, OPEN);
      ratios.add(proxychain(comparison, "stateful", proxy, theirs));
    }
    if (!Collections.disjoint(parts, Set.of(Part.DIGEST, Part.BATCHING, Part.SHAKEN))) {
      Variant ours = comparison.enter("stateful, Leased Digest", proxy, DIGEST);
      ratios.add(() -> comparison.compareCpu(ours, theirs));
      if (parts.contains(Part.BATCHING)) {
        Variant batched =
            comparison.enter(
                ours.name() + ", batches of " + BATCH_MICROS + " us",
                proxy.with("--batch-micros=" + BATCH_MICROS),
                DIGEST);
        ratios.add(() -> comparison.compareCpu(batched, theirs));
        ratios.add(() -> comparison.compareCpu(batched, ours));
      }
      if (parts.contains(Part.SHAKEN)) {
        ratios.add(signing(comparison, ours, theirs, SigningKeys.of(testbed, "P-256"), figures));
      }
    }
    comparison.run();
    ratios.forEach(Runnable::run);
  }

  private void stateless(Comparison comparison) throws Exception {
    List<Runnable> ratios = new ArrayList<>();
    Variant theirs = comparison.enter("Kamailio, Digest", Kamailio.inMemory(), DIGEST);
    if (parts.contains(Part.PROXYCHAIN)) {
      comparison.enter("Kamailio, open", Kamailio.inMemory(), OPEN);
      ratios.add(proxychain(comparison, "stateless", ProxySetup.stateless(), theirs));
    }
    if (parts.contains(Part.DIGEST)) {
      Variant ours = comparison.enter("stateless, Leased Digest", ProxySetup.stateless(), DIGEST);
      ratios.add(() -> comparison.compareCpu(ours, theirs));
    }
    comparison.run();
    ratios.forEach(Runnable::run);
  }

  private static Runnable proxychain(
      Comparison comparison, String mode, ProxySetup proxy, Variant theirs) throws Exception {
    Variant open = comparison.enter(mode + ", open", proxy, OPEN);
    Variant chain = comparison.enter(mode + ", Proxychain", proxy, PROXYCHAIN);
    return () -> {
      comparison.compareCpu(chain, theirs);
      comparison.compareCpu(chain, open);
    };
  }

  private static Runnable signing(
      Comparison comparison, Variant ours, Variant theirs, SigningKeys keys, Figures figures)
      throws Exception {
    Variant theySign =
        comparison.enter(
            "Kamailio with tm, Digest, SHAKEN",
            Kamailio.inMemory().withTransactions().signingWith(keys.files().key()),
            DIGEST);
    Variant weSign =
        comparison.enter(
            "stateful, Leased Digest, SHAKEN",
            keys.signing(ProxySetup.stateful()).with("--identity-attest=A"),
            DIGEST);
    return () -> {
      for (Variant variant : List.of(theySign, weSign)) {
        figures.expect(
            variant.rounds().stream()
                .allMatch(one -> one.calls().signed() >= one.calls().completed()),
            variant.name() + " left calls unsigned");
      }
      comparison.compare(
          "CPU that SHAKEN adds, ours over Kamailio's",
          round ->
              (weSign.cpuMicros(round) - ours.cpuMicros(round))
                  / (theySign.cpuMicros(round) - theirs.cpuMicros(round)));
    };
  }
}
