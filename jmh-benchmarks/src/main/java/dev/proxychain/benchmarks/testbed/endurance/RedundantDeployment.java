package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.PostgresCluster;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Two proxies that share Redis, two credential servers that share PostgreSQL, and their restarts.
 */
final class RedundantDeployment {
  /** Stops one part, and returns once that is ready again. */
  record Restart(String name, Installation.Step step) {}

  private static final List<String> PROXIES = List.of("east", "west");

  private final Testbed testbed;
  private final int phones;
  private final boolean stateless;
  private final PostgresCluster database;
  private final ServerHome serverHome;
  private final int redisPort = Testbed.freePort();
  private final List<ServerHome.Server> servers = new ArrayList<>();
  private final List<RunningProxy> proxies = new ArrayList<>();
  private Child redis;

  RedundantDeployment(Testbed testbed, int phones, boolean stateless) throws Exception {
    this.testbed = testbed;
    this.phones = phones;
    this.stateless = stateless;
    this.redis = startRedis(testbed, redisPort);
    this.database = PostgresCluster.create(testbed);
    this.serverHome = new ServerHome(testbed, testbed.file("site"));
    serverHome.prepareFor(PROXIES, phones, database.initOptions());
    for (int n = 0; n < PROXIES.size(); n++) {
      servers.add(serverHome.serve(0));
    }
    for (int n = 0; n < PROXIES.size(); n++) {
      proxies.add(startProxy(n, Testbed.freePort()));
    }
  }

  /** It saves nothing, and so always comes back empty. */
  private static Child startRedis(Testbed testbed, int port) throws IOException {
    return testbed.start(
        "redis",
        List.of("redis-server", "--bind", Testbed.LOOPBACK, "--port", "" + port, "--save", ""));
  }

  private RunningProxy startProxy(int number, int port) throws Exception {
    List<String> options =
        new ArrayList<>(
            List.of(
                "--server=" + Testbed.LOOPBACK + ":" + servers.get(1 - number).port(),
                "--listen=udp://" + Testbed.LOOPBACK + ":" + port,
                "--location=redis://" + Testbed.LOOPBACK + ":" + redisPort));
    if (stateless) {
      options.add("--stateless");
    }
    return RunningProxy.start(
        testbed,
        serverHome.bundle(PROXIES.get(number)),
        servers.get(number).port(),
        phones,
        options.toArray(String[]::new));
  }

  List<InetSocketAddress> proxyAddresses() {
    return proxies.stream().map(RunningProxy::address).toList();
  }

  /** Returns whether each proxy uses the store, sees the other, and knows of every phone once. */
  boolean shareAllPhones() throws Exception {
    // A scrape costs the proxies more than a call.
    testbed.pause(Duration.ofMillis(250));
    for (RunningProxy proxy : proxies) {
      if (read(proxy, "location_up") != 1
          || read(proxy, "location_proxies{state=\"up\"}") != 1
          || read(proxy, "bindings") + read(proxy, "location_bindings") != phones) {
        return false;
      }
    }
    return true;
  }

  private static long read(RunningProxy proxy, String metric) throws IOException {
    return proxy.metrics().read("proxychain_proxy_" + metric + " ");
  }

  /** Takes how long Redis stays away once it is killed. */
  List<Restart> restarts(Duration outage) {
    return List.of(
        new Restart("proxy-1", () -> restartProxy(0)),
        new Restart("proxy-2", () -> restartProxy(1)),
        new Restart("server-1", () -> restartServer(0)),
        new Restart("server-2", () -> restartServer(1)),
        new Restart("postgresql", this::restartDatabase),
        new Restart("redis", () -> restartRedis("TERM", Duration.ZERO)),
        new Restart("redis-killed", () -> restartRedis("KILL", outage)));
  }

  /** Stops what needs the database and Redis, which a restart may have put first in line. */
  void stop() {
    proxies.forEach(proxy -> proxy.process().close());
    servers.forEach(server -> server.process().close());
  }

  private void restartProxy(int number) throws Exception {
    RunningProxy old = proxies.get(number);
    terminate(old.process());
    proxies.set(number, startProxy(number, old.address().getPort()));
  }

  private void restartServer(int number) throws Exception {
    ServerHome.Server old = servers.get(number);
    terminate(old.process());
    servers.set(number, serverHome.serve(old.port()));
  }

  private static void terminate(Child process) throws Exception {
    process.signal("TERM");
    process.awaitOutput();
  }

  private void restartDatabase() throws Exception {
    // What pg_ctl sends. After SIGTERM it would wait for the servers' connections to close.
    database.process().signal("INT");
    database.process().awaitStatus();
    database.start();
  }

  private void restartRedis(String signal, Duration outage) throws Exception {
    long[] before = new long[proxies.size()];
    for (int n = 0; n < before.length; n++) {
      before[n] = read(proxies.get(n), "location_rewrites_total");
    }
    redis.signal(signal);
    redis.awaitStatus();
    testbed.pause(outage);
    redis = startRedis(testbed, redisPort);
    for (int n = 0; n < before.length; n++) {
      RunningProxy proxy = proxies.get(n);
      long earlier = before[n];
      testbed.await(
          "Redis to be filled",
          () -> shareAllPhones() && read(proxy, "location_rewrites_total") > earlier);
    }
  }
}
