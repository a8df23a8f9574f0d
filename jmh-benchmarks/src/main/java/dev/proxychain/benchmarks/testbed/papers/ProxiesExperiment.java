package dev.proxychain.benchmarks.testbed.papers;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Harness;
import dev.proxychain.benchmarks.testbed.rig.Measurement;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "dacosta-proxies", description = "The server's load under one to six proxies.")
public final class ProxiesExperiment extends Experiment {
  // From Kansas to the paper's six sites, in microseconds.
  private static final List<Integer> ROUND_TRIPS =
      List.of(33_100, 67_600, 44_700, 43_800, 20_600, 43_400);

  private static final int SERVER_WARM_UP_FACTOR = 8;

  // Each user spends one whole chain in a round, so no round misses the replacements.
  @Mixin private final Pace pace = new Pace(40, 200, 3, 2).inSteadyState();

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    Bench bench =
        pace.start(
            this, testbed, figures, DacostaExperiment.chainsOf(DacostaExperiment.CHAIN_LENGTH));
    Chart load =
        figures.chart(
            "Dacosta and Traynor: the server under several proxies",
            "% of a core",
            "Each proxy takes " + pace.rate() + " calls/s, at one of the paper's round trips.");
    ProxySetup everyCall = ProxySetup.stateless().with("--fetch=every-request");
    addProxies("Digest", everyCall, Load.of(Login.DIGEST), bench, load, figures);
    addProxies(
        "Proxychain", ProxySetup.stateless(), DacostaExperiment.CHALLENGED, bench, load, figures);
  }

  private void addProxies(
      String scheme, ProxySetup proxy, Load load, Bench bench, Chart chart, Figures figures)
      throws Exception {
    List<Harness> harnesses = new ArrayList<>();
    for (int micros : pace.isQuick() ? ROUND_TRIPS.subList(0, 2) : ROUND_TRIPS) {
      Harness added = bench.harness(proxy.withServerAway(Duration.ofNanos(1000L * micros)), load);
      added.warmUp(pace.rate(), pace.warmUp());
      harnesses.add(added);
    }
    if (!pace.isQuick()) {
      // At the measured rate the server would be compiled only while proxies are added.
      int factor = SERVER_WARM_UP_FACTOR;
      harnesses.get(0).warmUp(factor * pace.rate(), factor * pace.warmUp());
    }
    Map<String, List<Double>> shares = new LinkedHashMap<>();
    for (int round = 0; round < pace.rounds(); round++) {
      for (int count = 1; count <= harnesses.size(); count++) {
        String name = scheme + ", " + count + (count == 1 ? " proxy" : " proxies");
        shares
            .computeIfAbsent(name, first -> new ArrayList<>())
            .add(serverShare(name, harnesses.subList(0, count), bench.testbed(), figures));
      }
    }
    shares.forEach((name, rounds) -> chart.add(name, Spread.of(rounds, Double::doubleValue)));
    harnesses.forEach(Harness::close);
  }

  /** Every harness meters the whole shared server, so the first one's reading is the total. */
  private double serverShare(String name, List<Harness> harnesses, Testbed testbed, Figures figures)
      throws Exception {
    harnesses.forEach(Harness::sample);
    harnesses.forEach(harness -> harness.offer(pace.rate()));
    testbed.pause(Duration.ofSeconds(pace.seconds()));
    List<Measurement> all = harnesses.stream().map(Harness::sample).toList();
    for (Harness harness : harnesses) {
      harness.pause();
    }
    for (Harness harness : harnesses) {
      harness.settle();
    }
    figures.expect(
        all.stream().allMatch(one -> one.calls().failed() == 0), name + ": calls failed");
    Measurement first = all.get(0);
    testbed.say(name + ", the first at " + first);
    return first.cpuMicros(Meters.SERVER) * first.completedPerSecond() / 1e4;
  }
}
