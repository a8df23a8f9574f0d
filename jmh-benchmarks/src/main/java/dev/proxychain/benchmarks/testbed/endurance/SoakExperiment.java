package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description =
        "Mixed calls in both proxy modes with loss, short credentials and password changes.")
public final class SoakExperiment extends Experiment {
  private static final int USERS = 500;
  private static final int SAMPLES = 10;
  private static final double LOSS = 0.02;
  private static final String[] SHORT_CREDENTIALS = {
    "--chain-length=10", "--max-chain-length=10", "--chain-seconds=120", "--lease-seconds=120"
  };
  private static final Duration CHANGE_INTERVAL = Duration.ofSeconds(15);
  private static final Duration REVOCATION_TIME = Duration.ofSeconds(1);

  @Option(names = "--seconds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int seconds = 1200;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Calls a second, for each proxy. Default: ${DEFAULT-VALUE}.")
  private int rate = 100;

  private int changes;

  /** What a process holds. The heap is what a full collection leaves. */
  private record Holdings(long second, long heapKibibytes, long threads, long openFiles) {}

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("seconds", inRange("--seconds", seconds, 1, 86_400));
    figures.put("callsPerSecond", inRange("--rate", rate, 1, 2000));
    var serverHome = new ServerHome(testbed, testbed.file("site"));
    // Each change has an account of its own, whose phone is not among the steady callers.
    int accounts = USERS + 1 + seconds / (int) CHANGE_INTERVAL.toSeconds();
    serverHome.prepare(accounts, accounts, figures);
    ServerHome.Server server = serverHome.serve(0, SHORT_CREDENTIALS);
    Map<String, Child> processes = new LinkedHashMap<>(Map.of(Meters.SERVER, server.process()));
    List<LoadedProxy> edges = new ArrayList<>();
    for (String mode : LoadedProxy.MODES) {
      var edge = new LoadedProxy(testbed, mode, serverHome, server.port(), Link.UDP);
      edges.add(edge);
      processes.put(mode, edge.proxy().process());
    }
    for (LoadedProxy edge : edges) {
      edge.honest().loseDatagrams(LOSS);
      edge.keepCalling(USERS, rate);
    }

    long start = System.nanoTime();
    Map<String, List<Holdings>> samples = new LinkedHashMap<>();
    int sampled = 0;
    for (long second = 0; second < seconds; ) {
      if (second >= changes * CHANGE_INTERVAL.toSeconds()) {
        changePassword(testbed, serverHome, edges, figures);
      }
      testbed.pause(Duration.ofSeconds(1));
      second = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
      if (second * SAMPLES >= (sampled + 1L) * seconds) {
        sampled++;
        sample(testbed, processes, second, samples);
      }
    }
    figures.put("passwordChanges", changes);
    figures.put("holdings", samples);
    for (LoadedProxy edge : edges) {
      Tally calls = edge.honest().finish();
      figures.putIn(edge.mode(), "completedCalls", calls.completed());
      figures.putIn(edge.mode(), "failedCalls", calls.failed());
      figures.putIn(edge.mode(), "retransmissions", calls.retransmissions());
      figures.expect(calls.failed() == 0, edge.mode() + " failed calls: " + calls.failures());
    }
  }

  private void changePassword(
      Testbed testbed, ServerHome serverHome, List<LoadedProxy> edges, Figures figures)
      throws Exception {
    int account = USERS + changes++;
    Subscriber before = Phones.subscriber(account);
    for (LoadedProxy edge : edges) {
      figures.expect(edge.admits(before), edge.mode() + " refused a password before its change");
    }
    serverHome
        .admin("user passwd --password-stdin", ServerHome.username(account))
        .withInput("new")
        .awaitOutput();
    testbed.pause(REVOCATION_TIME);
    for (LoadedProxy edge : edges) {
      figures.expect(!edge.admits(before), edge.mode() + " admitted an old password");
      figures.expect(
          edge.admits(Phones.subscriber(account, "new")), edge.mode() + " refused a new password");
    }
  }

  private static void sample(
      Testbed testbed,
      Map<String, Child> processes,
      long second,
      Map<String, List<Holdings>> samples)
      throws Exception {
    for (Map.Entry<String, Child> named : processes.entrySet()) {
      Child process = named.getValue();
      var holdings =
          new Holdings(
              second, process.liveHeap() >> 10, process.countOf("task"), process.countOf("fd"));
      testbed.say(named.getKey() + ": " + holdings);
      samples.computeIfAbsent(named.getKey(), first -> new ArrayList<>()).add(holdings);
    }
  }
}
