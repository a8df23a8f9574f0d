package dev.proxychain.benchmarks.testbed.kamailio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Contender;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Debian's Kamailio, as a UDP proxy or registrar.
 *
 * @param stateful whether it relays with the {@code tm} module
 * @param database null for passwords in memory
 * @param roundTrip to the database
 * @param signingKey null unless it adds a SHAKEN PASSporT
 */
public record Kamailio(
    int workers,
    boolean stateful,
    @Nullable MariaDb database,
    Duration roundTrip,
    @Nullable Path signingKey)
    implements Contender {
  private static final Path PROGRAM = Path.of("/usr/sbin/kamailio");
  // The default of 64 holds too few transactions and bindings. Unused pages cost nothing.
  private static final int SHARED_MEGABYTES = 2048;

  /** With nothing to wait for, one worker is cheapest: each datagram wakes all that are idle. */
  public static Kamailio inMemory() {
    return new Kamailio(1, false, null, Duration.ZERO, null);
  }

  static Kamailio before(MariaDb database, Duration roundTrip, int workers) {
    return new Kamailio(workers, false, database, roundTrip, null);
  }

  public static void requireInstalled() {
    if (!Files.isExecutable(PROGRAM)) {
      throw new Failure(
          "Install Debian's kamailio, kamailio-mysql-modules and kamailio-secsipid-modules.");
    }
  }

  public Kamailio withWorkers(int count) {
    return new Kamailio(count, stateful, database, roundTrip, signingKey);
  }

  public Kamailio withTransactions() {
    return new Kamailio(workers, true, database, roundTrip, signingKey);
  }

  Kamailio signingWith(Path key) {
    return new Kamailio(workers, stateful, database, roundTrip, key);
  }

  @Override
  public int start(Bench bench, Load load, Map<String, Endpoint> nextHops, Meters meters)
      throws IOException {
    String definitions = nextHop(nextHops.values().iterator().next());
    if (database != null) {
      meters.watch(Meters.SERVER, database.process());
      definitions += define("DATABASE", database.url(meters.relayTo(database.port(), roundTrip)));
    } else if (load.login() != Login.NONE) {
      definitions += passwords(bench.users());
    }
    int port = Testbed.freePort();
    meters.own(Meters.PROXY, launch(bench.testbed(), port, definitions));
    return port;
  }

  /**
   * Launches a proxy with this many of {@link ServerHome}'s passwords, and does not wait for it.
   */
  public Child launchProxy(Testbed testbed, int port, int users, Endpoint callee)
      throws IOException {
    return launch(testbed, port, passwords(users) + nextHop(callee));
  }

  /** Launches a registrar that keeps its bindings in memory, and does not wait for it. */
  public Child launchRegistrar(Testbed testbed, int port, int users) throws IOException {
    return launch(testbed, port, passwords(users) + "#!define REGISTRAR\n");
  }

  private Child launch(Testbed testbed, int port, String definitions) throws IOException {
    requireInstalled();
    var settings = new StringBuilder("listen=udp:" + Testbed.LOOPBACK + ":" + port + "\n");
    settings.append(define("REALM", ServerHome.REALM)).append(definitions);
    if (stateful) {
      settings.append("#!define STATEFUL\n");
    }
    if (signingKey != null) {
      settings.append(define("KEY_FILE", signingKey.toString()));
    }
    Path folder = Files.createDirectories(testbed.file("kamailio-" + port));
    try (InputStream script = requireNonNull(Kamailio.class.getResourceAsStream("peer.cfg"))) {
      settings.append(new String(script.readAllBytes(), UTF_8));
    }
    Path file = Files.writeString(folder.resolve("kamailio.cfg"), settings);
    // The packaged allocator, qm, doubles its cost.
    List<String> command =
        Stream.of(
                PROGRAM,
                "-DD",
                "-E",
                "-x",
                "fm",
                "-m",
                SHARED_MEGABYTES,
                "-n",
                workers,
                "-f",
                file,
                "-Y",
                folder)
            .map(String::valueOf)
            .toList();
    return testbed.start("kamailio", command);
  }

  @Override
  public boolean needsWarmUp() {
    return false;
  }

  private static String passwords(int users) {
    return "#!define USERS " + users + "\n";
  }

  private static String nextHop(Endpoint callee) {
    return define("NEXT_HOP", "sip:" + callee.host() + ":" + callee.port());
  }

  private static String define(String name, String text) {
    return "#!define " + name + " \"" + text + "\"\n";
  }
}
