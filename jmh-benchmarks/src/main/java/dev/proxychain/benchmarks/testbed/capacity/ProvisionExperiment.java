package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.PostgresCluster;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "provision",
    description =
        "Count changes a second through the HTTP API on PostgreSQL, and time one to a proxy.")
public final class ProvisionExperiment extends Experiment {
  private static final Duration GIVE_UP = Duration.ofSeconds(60);
  private static final int ROOM_FOR_USERS = 200_000;

  @Option(
      names = "--accounts",
      paramLabel = "N",
      description = "At the start. Default: ${DEFAULT-VALUE}.")
  private int accounts = 20_000;

  @Option(names = "--clients", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int clients = 8;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Default: ${DEFAULT-VALUE}.")
  private int warmUpSeconds = 30;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Of each round. Default: ${DEFAULT-VALUE}.")
  private int seconds = 10;

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "Changes to time, both idle and under load. Default: ${DEFAULT-VALUE}.")
  private int samples = 20;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    inRange("--samples", samples, 1, 1000);
    inRange("--accounts", accounts, 2 * samples, ServerHome.MAX_ACCOUNTS);
    inRange("--warm-up", warmUpSeconds, 0, 3600);
    figures.put("clients", inRange("--clients", clients, 1, 100));
    figures.put("seconds", inRange("--seconds", seconds, 1, 3600));
    figures.put("rounds", inRange("--rounds", rounds, 1, 100));
    var serverHome = new ServerHome(testbed, testbed.file("site"));
    serverHome.prepare(accounts, accounts, figures, PostgresCluster.create(testbed).initOptions());
    String token = serverHome.admin("token add testbed").awaitOutput();
    ServerHome.Server server = serverHome.serve(0, "--admin=" + Testbed.LOOPBACK + ":0");
    List<String> ready = server.process().awaitReady();
    var api = new AdminApi(ready.get(ready.indexOf("admin") + 1), token, clients);
    var phones = new Phones(testbed);
    var proxy =
        RunningProxy.start(
            testbed,
            serverHome.bundle(ServerHome.EDGE),
            server.port(),
            accounts + ROOM_FOR_USERS,
            phones.asUpstream());

    testbed.say("Timing changes on an idle server");
    figures.put("millisToForceIdle", timeChanges(api, phones, proxy, 0));

    testbed.say("Making changes from " + clients + " clients");
    ChangeLoad load = testbed.own(new ChangeLoad(api, accounts, clients));
    testbed.pause(Duration.ofSeconds(warmUpSeconds));
    List<Double> rates = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      long start = System.nanoTime();
      long before = load.acknowledged();
      testbed.pause(Duration.ofSeconds(seconds));
      rates.add((load.acknowledged() - before) * 1e9 / (System.nanoTime() - start));
    }
    figures.put("changesPerSecond", Spread.of(rates, rate -> rate));
    figures.put("millisToForceUnderLoad", timeChanges(api, phones, proxy, samples));
    load.finish();

    long lost = accounts + load.added() - api.countUsers();
    figures.put("acknowledgedChanges", load.acknowledged());
    figures.put("lostAccounts", lost);
    figures.expect(load.failure().isEmpty(), "A change failed: " + load.failure());
    figures.expect(lost == 0, "The accounts are not those that were acknowledged");
  }

  /**
   * Disables accounts, and times each from the acknowledgement to the end of its first refused
   * call. That is too long by up to two calls.
   */
  private Spread timeChanges(AdminApi api, Phones phones, RunningProxy proxy, int firstIndex)
      throws Exception {
    List<Double> millis = new ArrayList<>();
    for (int index = firstIndex; index < firstIndex + samples; index++) {
      Subscriber user = Phones.subscriber(index);
      if (!phones.callOnce(proxy, user)) {
        throw new Failure(ServerHome.username(index) + " could not call while it was enabled.");
      }
      api.put(index, ServerHome.password(index), false);
      long acknowledged = System.nanoTime();
      while (phones.callOnce(proxy, user)) {
        if (System.nanoTime() - acknowledged > GIVE_UP.toNanos()) {
          throw new Failure(
              ServerHome.username(index) + " can still call, although it is disabled.");
        }
      }
      millis.add((System.nanoTime() - acknowledged) / 1e6);
    }
    return Spread.of(millis, time -> time);
  }
}
