package dev.proxychain.benchmarks.testbed.endurance;

import com.google.gson.JsonParser;
import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.DelayRelay;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.PostgresCluster;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, a credential server, a stateful and a stateless proxy, and the faults to inject. */
final class Installation {
  /** Begins or ends a fault. */
  interface Step {
    void run() throws Exception;
  }

  /**
   * One thing that goes wrong.
   *
   * @param cause a pattern that some process must log, or null if nothing is affected
   */
  record Fault(String name, Step begin, Step end, @Nullable String cause) {}

  private static final Duration HOUR = Duration.ofHours(1);

  private final Testbed testbed;
  private final PostgresCluster database;
  private final ServerHome serverHome;
  private final Child server;
  private final DelayRelay network;
  private final SteppedClock serverClock;
  private final SteppedClock proxyClock;
  private final @Nullable FullDisk fullDisk;
  private final List<LoadedProxy> edges = new ArrayList<>();

  Installation(
      Testbed testbed, int accounts, int homeUsers, @Nullable Path smallDisk, Figures figures)
      throws Exception {
    this.testbed = testbed;
    this.serverClock = new SteppedClock(testbed, "server");
    this.proxyClock = new SteppedClock(testbed, "proxy");
    this.database =
        smallDisk == null
            ? PostgresCluster.create(testbed)
            : PostgresCluster.createIn(smallDisk, testbed);
    var serverHome = new ServerHome(testbed, testbed.file("site"));
    serverHome.prepare(accounts, homeUsers, figures, database.initOptions());
    ServerHome.Server serving = serverClock.rule(() -> serverHome.serve(0));
    var network = testbed.own(new DelayRelay(serving.port(), Duration.ZERO));
    for (String mode : LoadedProxy.MODES) {
      edges.add(
          proxyClock.rule(
              () -> new LoadedProxy(testbed, mode, serverHome, network.port(), Link.UDP)));
    }
    this.serverHome = serverHome;
    this.server = serving.process();
    this.network = network;
    this.fullDisk =
        smallDisk == null ? null : new FullDisk(testbed, smallDisk, serverHome, database);
  }

  List<LoadedProxy> edges() {
    return edges;
  }

  List<Fault> faults() {
    List<Fault> all = new ArrayList<>(usualFaults());
    if (fullDisk != null) {
      // The commands that fail name the cause, which it checks itself.
      all.add(new Fault("disk full", fullDisk::begin, fullDisk::end, null));
    }
    return all;
  }

  private List<Fault> usualFaults() {
    return List.of(
        new Fault(
            "server frozen", () -> server.signal("STOP"), () -> server.signal("CONT"), "silent"),
        new Fault("half-open connection", network::cutSilently, () -> {}, "silent"),
        new Fault("database gone", database::kill, database::start, "The database failed"),
        new Fault(
            "database frozen",
            () -> database.process().signal("STOP"),
            () -> database.process().signal("CONT"),
            "The database failed"),
        stepped("proxy's clock ahead", proxyClock, HOUR),
        stepped("proxy's clock behind", proxyClock, HOUR.negated()),
        stepped("server's clock ahead", serverClock, HOUR),
        stepped("server's clock behind", serverClock, HOUR.negated()),
        new Fault(
            "certificate expired",
            this::expireBundle,
            () -> renewBundle(30),
            "certificate expired"),
        new Fault("proxy restarted", this::restartProxies, () -> {}, null));
  }

  private static Fault stepped(String name, SteppedClock clock, Duration step) {
    return new Fault(name, () -> clock.set(step), () -> clock.set(Duration.ZERO), null);
  }

  private void expireBundle() throws Exception {
    var past = new SteppedClock(testbed, "past");
    past.set(Duration.ofDays(-2));
    past.rule(() -> renewBundle(1));
    // Only a new connection shows the new certificate.
    network.cutSilently();
  }

  private String renewBundle(int days) throws Exception {
    String renew = "proxy renew " + ServerHome.EDGE + " --days " + days;
    return serverHome
        .admin(renew, "--out", serverHome.bundle(ServerHome.EDGE).toString())
        .awaitOutput();
  }

  private void restartProxies() throws Exception {
    for (LoadedProxy edge : edges) {
      edge.proxy().process().kill();
      edge.start();
    }
  }

  /** Returns what the server and the proxies have logged since the last take. */
  List<String> takeLog() {
    return Stream.concat(Stream.of(server), edges.stream().map(edge -> edge.proxy().process()))
        .flatMap(process -> process.takeErrors().stream())
        .toList();
  }

  long countAccounts() throws Exception {
    return JsonParser.parseString(serverHome.admin("user list --json").awaitOutput())
        .getAsJsonArray()
        .size();
  }
}
