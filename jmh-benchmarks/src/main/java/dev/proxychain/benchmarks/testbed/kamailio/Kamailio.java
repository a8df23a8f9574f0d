package dev.proxychain.benchmarks.testbed.kamailio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Contender;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.Site;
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
 * Debian's Kamailio, as a stateless UDP proxy.
 *
 * @param database null for passwords in memory
 * @param roundTrip to the database
 * @param signingKey null unless it adds a SHAKEN PASSporT
 */
record Kamailio(
    int workers, @Nullable MariaDb database, Duration roundTrip, @Nullable Path signingKey)
    implements Contender {
  private static final Path PROGRAM = Path.of("/usr/sbin/kamailio");

  /** With nothing to wait for, one worker is cheapest: each datagram wakes all that are idle. */
  static Kamailio inMemory() {
    return new Kamailio(1, null, Duration.ZERO, null);
  }

  static Kamailio before(MariaDb database, Duration roundTrip, int workers) {
    return new Kamailio(workers, database, roundTrip, null);
  }

  Kamailio signingWith(Path key) {
    return new Kamailio(workers, database, roundTrip, key);
  }

  @Override
  public int start(Bench bench, Load load, Map<String, Endpoint> nextHops, Meters meters)
      throws IOException {
    if (!Files.isExecutable(PROGRAM)) {
      throw new Failure(
          "Install Debian's kamailio, kamailio-mysql-modules and kamailio-secsipid-modules.");
    }
    int port = Testbed.freePort();
    Endpoint callee = nextHops.values().iterator().next();
    var settings = new StringBuilder("listen=udp:" + Testbed.LOOPBACK + ":" + port + "\n");
    settings.append(define("NEXT_HOP", "sip:" + callee.host() + ":" + callee.port()));
    settings.append(define("REALM", Site.REALM));
    if (database != null) {
      meters.watch(Meters.SERVER, database.process());
      settings.append(define("DATABASE", database.url(meters.relayTo(database.port(), roundTrip))));
    } else if (load.login() != Login.NONE) {
      settings.append("#!define USERS ").append(bench.users()).append('\n');
    }
    if (signingKey != null) {
      settings.append(define("KEY_FILE", signingKey.toString()));
    }
    Path folder = Files.createDirectories(bench.testbed().file("kamailio-" + port));
    try (InputStream script = requireNonNull(Kamailio.class.getResourceAsStream("peer.cfg"))) {
      settings.append(new String(script.readAllBytes(), UTF_8));
    }
    Path file = Files.writeString(folder.resolve("kamailio.cfg"), settings);
    // The packaged allocator, qm, doubles its cost.
    List<String> command =
        Stream.of(PROGRAM, "-DD", "-E", "-x", "fm", "-n", workers, "-f", file, "-Y", folder)
            .map(String::valueOf)
            .toList();
    meters.own(Meters.PROXY, bench.testbed().start("kamailio", command));
    return port;
  }

  @Override
  public boolean needsWarmUp() {
    return false;
  }

  private static String define(String name, String text) {
    return "#!define " + name + " \"" + text + "\"\n";
  }
}
