package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "flood",
    description = "Honest calls among unknown users, wrong passwords and idle connections.")
public final class FloodExperiment extends Experiment {
  private static final int USERS = 1000;
  private static final int HONEST_RATE = 100;
  private static final int UNKNOWN_USERS = 50_000;
  private static final int CONNECT_MILLIS = 10_000;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Of each flood. Default: ${DEFAULT-VALUE}.")
  private int seconds = 15;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "The flood's calls a second. Default: ${DEFAULT-VALUE}.")
  private int rate = 2000;

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "Idle ones. Default: ${DEFAULT-VALUE}, which is past the limit for an address.")
  private int connections = 12_000;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("seconds", inRange("--seconds", seconds, 1, 300));
    figures.put("floodCallsPerSecond", inRange("--rate", rate, 1, 20_000));
    figures.put("idleConnections", inRange("--connections", connections, 1, 25_000));
    Bench bench = Bench.start(testbed, figures, USERS);
    List<Subscriber> unknown =
        Phones.subscribers(USERS, USERS + Math.min(UNKNOWN_USERS, rate * seconds));
    List<Subscriber> guessing =
        IntStream.range(0, USERS).mapToObj(index -> Phones.subscriber(index, "guess")).toList();
    for (String mode : LoadedProxy.MODES) {
      // Over TCP, so that the idle connections compete with them.
      var edge =
          new LoadedProxy(testbed, mode, bench.serverHome(), bench.server().port(), Link.TCP);
      edge.keepCalling(USERS, Math.min(rate, HONEST_RATE));
      testbed.pause(Duration.ofSeconds(seconds));
      flood("unknown users", unknown, edge, bench, figures);
      flood("wrong passwords", guessing, edge, bench, figures);
      holdConnections(edge, bench, figures);
      edge.honest().finish();
      edge.proxy().process().close();
    }
  }

  /** The flood comes from the honest phones' own address, which is the hardest to tell apart. */
  private void flood(
      String name, List<Subscriber> callers, LoadedProxy edge, Bench bench, Figures figures)
      throws Exception {
    var flood = new Phones(bench.testbed());
    long queries = begin(edge, bench);
    flood.keepCalling(edge.proxy(), callers, rate);
    bench.testbed().pause(Duration.ofSeconds(seconds));
    Tally refused = flood.finish();
    figures.expect(refused.completed() == 0, edge.mode() + " admitted " + name);
    end(name, edge, bench, queries, figures).put("floodOutcomes", refused.failures());
  }

  private void holdConnections(LoadedProxy edge, Bench bench, Figures figures) throws Exception {
    long queries = begin(edge, bench);
    List<Socket> idle = new ArrayList<>();
    try {
      for (int n = 0; n < connections; n++) {
        var socket = new Socket();
        idle.add(socket);
        socket.bind(new InetSocketAddress("127.0.0.2", 0));
        socket.connect(edge.proxy().address(), CONNECT_MILLIS);
      }
      bench.testbed().pause(Duration.ofSeconds(seconds));
      // These callers must get a new connection.
      var late = new Phones(bench.testbed(), Link.TCP);
      figures.expect(
          late.callOnce(edge.proxy(), Phones.subscriber(1)),
          edge.mode() + " refused a connection from another address");
      end("idle connections", edge, bench, queries, figures)
          .put("connectionsKept", edge.proxy().metrics().read("proxychain_proxy_connections"));
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }

  private static long begin(LoadedProxy edge, Bench bench) throws IOException {
    edge.honest().take();
    return queries(bench);
  }

  private static Map<String, Object> end(
      String name, LoadedProxy edge, Bench bench, long queriesBefore, Figures figures)
      throws Exception {
    Tally calls = edge.honest().take();
    Map<String, Object> outcome = new LinkedHashMap<>();
    outcome.put("honestCompleted", calls.completed());
    outcome.put("honestFailures", calls.failures());
    outcome.put("p99SetUpMillis", calls.setUpMillis(0.99));
    outcome.put("serverQueries", queries(bench) - queriesBefore);
    outcome.put("heapMebibytes", edge.proxy().process().liveHeap() >> 20);
    bench.testbed().say(edge.mode() + ", " + name + ": " + outcome);
    figures.putIn(edge.mode(), name, outcome);
    figures.expect(
        calls.completed() > 0 && calls.failed() * 99 <= calls.completed(),
        edge.mode() + " completed under 99% of honest calls among " + name);
    return outcome;
  }

  private static long queries(Bench bench) throws IOException {
    return bench.server().metrics().read("proxychain_server_query_duration_seconds_count");
  }
}
