package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.PostgresCluster;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "outage",
    description = "Kill the server, and the database, under calls and admin changes.")
public final class OutageExperiment extends Experiment {
  /** Where the accounts are. */
  enum Store {
    POSTGRESQL,
    H2
  }

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "postgresql (the default), or h2, which dies with its server.")
  private Store store = Store.POSTGRESQL;

  @Option(names = "--users", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int users = 1000;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Calls a second. Default: ${DEFAULT-VALUE}.")
  private int rate = 100;

  @Option(
      names = "--outage-calls",
      paramLabel = "N",
      description = "The calls to make before each restart. Default: ${DEFAULT-VALUE}.")
  private int outageCalls = 1000;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "How often to kill each. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("database", store);
    figures.put("callsPerSecond", inRange("--rate", rate, 1, Callers.MAX_RATE));
    figures.put("rounds", inRange("--rounds", rounds, 1, 100));
    figures.put("callsPerOutage", inRange("--outage-calls", outageCalls, 1, 1_000_000));
    inRange("--users", users, 1, 100_000);
    PostgresCluster database = store == Store.POSTGRESQL ? PostgresCluster.create(testbed) : null;
    var serverHome = new ServerHome(testbed, testbed.file("site"));
    serverHome.prepare(
        users, users, figures, database != null ? database.initOptions() : new String[0]);
    ServerHome.Server server = serverHome.serve(0);
    var calls = new Phones(testbed);
    String upstream = calls.asUpstream();
    var proxy =
        RunningProxy.start(
            testbed, serverHome.bundle(ServerHome.EDGE), server.port(), users, upstream);

    calls.keepCalling(proxy, Phones.subscribers(0, users), rate);
    var changes = new AdminChanges(serverHome, users);
    for (int round = 0; round < rounds; round++) {
      testbed.say("Killing the credential server");
      changes.makeAround(server.process()::kill);
      sitOut(testbed, calls);
      server = serverHome.serve(server.port());
      awaitRecovery(testbed, proxy, changes);
      if (database != null) {
        testbed.say("Killing the database");
        changes.makeAround(database::kill);
        sitOut(testbed, calls);
        database.start();
        awaitRecovery(testbed, proxy, changes);
      }
    }
    calls.report(figures);
    changes.verify(figures);
    // PostgreSQL stops only when its clients have gone.
    proxy.process().close();
    server.process().close();
  }

  private void sitOut(Testbed testbed, Phones calls) throws Exception {
    long end = calls.completed() + calls.failed() + outageCalls;
    testbed.await("the outage's calls", () -> calls.completed() + calls.failed() >= end);
  }

  // The account is not preloaded, so only a working server and database can admit it.
  private static void awaitRecovery(Testbed testbed, RunningProxy proxy, AdminChanges changes)
      throws Exception {
    // With a tally of their own, since these calls may fail.
    var probes = new Phones(testbed);
    while (!probes.callOnce(proxy, changes.lastBeforeKill())) {
      testbed.pause(Duration.ofSeconds(1));
    }
  }
}
