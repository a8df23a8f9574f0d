package dev.proxychain.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserAdmin;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.ServerJar;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagedJarIT {
  @TempDir Path folder;
  @AutoClose private ServerJar jar;
  private Path bundle;

  @BeforeEach
  void init() throws IOException {
    jar = new ServerJar(folder);
    bundle = jar.home().resolve("edge.bundle");
    Outcome init = jar.run("", "init", "--realm", "example.com");
    init.done();
    assertThat(init.err()).isEmpty();
    jar.run("", "proxy", "add", "edge", "--out", bundle.toString(), "--days=7").done();
  }

  private static String get(InetSocketAddress address, String path) throws IOException {
    try (InputStream in =
        URI.create("http://" + HostPort.format(address) + path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void doesNotShareItsDatabaseWhereH2WouldListenElsewhere() {
    String warning = "start that process with -Dh2.bindAddress=127.0.0.1";
    try (var unshared = new ServerJar(folder, "-Dh2.bindAddress=127.0.0.2")) {
      Program server = unshared.serve().program();

      assertThat(server.err()).contains(warning);
      assertThat(unshared.run("", "user", "list").err()).contains(warning);
    }
    jar.run("", "user", "list").done();
  }

  @Test
  void servesTakesCommandsAndStopsCleanly() throws Exception {
    ServerJar.Serving serving = jar.serve();
    try (WireProxy proxy = WireProxy.ready(serving.address(), bundle)) {
      jar.run("secret\n", "user", "add", "alice", "--password-stdin", "--proxy=edge").done();
      assertThat(proxy.next(ToProxy.Revoked.class).changes())
          .containsExactly(new ToProxy.Change("alice", true));
      assertThat(proxy.fetch("alice").chain()).isNotNull();
      assertThat(get(serving.metrics(), "/ready")).isEqualTo("ready\n");
      assertThat(get(serving.metrics(), "/metrics"))
          .contains(
              "proxychain_server_issued_total{scheme=\"pc\"} 1.0", "proxychain_server_proxies 1.0");
      try (Stream<Path> files = Files.walk(jar.home())) {
        for (Path file : files.toList()) {
          assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
              .as("%s", file)
              .endsWith("------");
        }
      }

      serving.program().terminate();

      proxy.assertRefused(ToProxy.Reason.UNAVAILABLE);
    }
    assertThat(serving.program().exits(0).err())
        .contains("The certificate of the proxy edge expires at")
        .doesNotContain("ERROR", "Exception");
    jar.run("", "user", "disable", "bob").failed(1, "no user bob");
    jar.run("", "serve", "--listen", "7400").failed(2, "HOST:PORT");
  }

  @Test
  void drainFailsReadinessAndServesOn() throws Exception {
    ServerJar.Serving serving = jar.serve("--drain-seconds=600");
    assertThat(get(serving.metrics(), "/ready")).isEqualTo("ready\n");

    serving.program().terminate();

    await()
        .atMost(Program.PATIENCE)
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> get(serving.metrics(), "/ready"))
                    .hasMessageContaining("503"));
    try (WireProxy proxy = WireProxy.ready(serving.address(), bundle)) {
      assertThat(proxy.fetch("nobody").revision()).isEqualTo(Grant.NO_ACCOUNT);
    }
  }

  @Test
  void killLosesNoAcknowledgedChange() throws Exception {
    ServerJar.Serving serving = jar.serve();
    // From this process, so that the kill follows the acknowledgement within milliseconds.
    try (Home home = Home.open(jar.home(), Role.COMMAND, Clock.systemUTC())) {
      UserAdmin users = new Admin(home, Actor.systemUser()).users();
      IntStream.range(0, 20)
          .forEach(
              number ->
                  users.create(
                      home.realm(),
                      "user" + number,
                      new UserFields().password("user" + number + "-secret")));
      users.patch(home.realm(), "user19", new UserFields().enabled(false), null);
      serving.program().kill();
    }

    assertThat(jar.run("", "user", "list").done()).hasLineCount(21).contains("user19\tfalse");
  }
}
