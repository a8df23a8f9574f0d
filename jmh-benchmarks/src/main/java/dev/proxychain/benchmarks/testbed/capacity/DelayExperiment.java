package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.rig.DelayRelay;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "delay", description = "Count the requests that wait for a distant server.")
public final class DelayExperiment extends Experiment {
  private static final int PROGRESS_STEP = 1000;

  @Option(
      names = "--delay-ms",
      paramLabel = "N",
      description = "In each direction. Default: ${DEFAULT-VALUE}.")
  private int delayMillis = 33;

  @Option(names = "--users", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int users = 20;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Calls a second, of all users together. Default: ${DEFAULT-VALUE}.")
  private int rate = 100;

  @Option(
      names = "--chain-length",
      paramLabel = "N",
      description = "Of every chain. Default: ${DEFAULT-VALUE}.")
  private int chainLength = 16;

  @Option(
      names = "--replacements",
      paramLabel = "N",
      description = "Call until every chain was replaced this often. Default: ${DEFAULT-VALUE}.")
  private int replacements = 5;

  @Option(
      names = "--fetch",
      paramLabel = "WHEN",
      description = "prefetch (the default), or on-demand to see what that saves.")
  private String fetch = "prefetch";

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("delayMillisEachWay", inRange("--delay-ms", delayMillis, 0, 1000));
    figures.put("callsPerSecond", inRange("--rate", rate, 1, Callers.MAX_RATE));
    figures.put("chainLength", chainLength);
    figures.put("fetch", fetch);
    inRange("--users", users, 1, 100_000);
    inRange("--replacements", replacements, 1, 100);
    var serverHome = new ServerHome(testbed, testbed.file("site"));
    serverHome.prepare(users, users, figures);
    ServerHome.Server server =
        serverHome.serve(0, "--chain-length=" + chainLength, "--max-chain-length=" + chainLength);
    int relay = testbed.own(new DelayRelay(server.port(), Duration.ofMillis(delayMillis))).port();
    var calls = new Phones(testbed);
    String upstream = calls.asUpstream();
    var proxy =
        RunningProxy.start(
            testbed,
            serverHome.bundle(ServerHome.EDGE),
            relay,
            users,
            upstream,
            "--fetch=" + fetch);

    List<Subscriber> callers = IntStream.range(0, users).mapToObj(Phones::subscriber).toList();
    calls.keepCalling(proxy, callers, rate);
    while (calls.failed() == 0 && fewestReplacements(callers) < replacements) {
      long step = calls.completed() + PROGRESS_STEP;
      testbed.await(
          "chains to be replaced",
          () ->
              calls.completed() >= step
                  || calls.failed() > 0
                  || fewestReplacements(callers) >= replacements);
      testbed.say(calls.completed() + " calls, " + fewestReplacements(callers) + " replacements");
    }
    calls.report(figures);
    figures.put("fewestChainReplacements", fewestReplacements(callers));
    figures.put(
        "chainsIssuedAfterPreload",
        server.metrics().read("proxychain_server_issued_total{scheme=\"pc\"}"));
    figures.put("fetches", proxy.credentials("fetch_seconds_count"));
    figures.put("requestsThatWaited", proxy.credentials("waits_total"));
  }

  // A phone that loses no message is challenged once for each chain that it gets.
  private static int fewestReplacements(List<Subscriber> callers) {
    return IntStream.range(0, callers.size())
        .filter(Phones::usesChains)
        .map(index -> Math.max(0, callers.get(index).challenges() - 1))
        .min()
        .orElseThrow();
  }
}
