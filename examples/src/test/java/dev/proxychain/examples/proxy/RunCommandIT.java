package dev.proxychain.examples.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Scheme;
import dev.proxychain.proxy.Lab;
import dev.proxychain.proxy.NatPhone;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code run} from the packaged jar, as an operator starts it. */
class RunCommandIT {
  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private final InetSocketAddress address = UdpPeer.freeAddress();
  private EmbeddedServer server;
  private String monitor;

  @BeforeEach
  void startServer() throws IOException {
    server = lab.own(EmbeddedServer.create(folder.resolve("server"), TestIssuer.REALM));
    Properties settings = new Properties();
    settings.setProperty("bundle", server.addProxy("edge").toString());
    settings.setProperty("server", "127.0.0.1:" + server.start().getPort());
    settings.setProperty("listen", "udp://127.0.0.1:" + address.getPort());
    settings.setProperty("metrics", "127.0.0.1:0");
    settings.setProperty("warm-up", "0");
    try (OutputStream file = Files.newOutputStream(folder.resolve("proxy.properties"))) {
      settings.store(file, null);
    }
    for (String user : List.of("alice", "bob")) {
      server.admin(Lab.PASSWORD, "user", "add", user, "--password-stdin", "--proxy", "edge");
    }
  }

  private Program run(String... more) {
    List<String> command = Programs.java(Path.of("target/proxychain-proxy.jar"));
    command.addAll(List.of("run", "--config", "proxy.properties"));
    Program proxy = lab.own(new Programs(folder)).start(command, List.of(more));
    monitor = proxy.await("\\Aready udp://127.0.0.1:\\d+ (http://\\S+)\\R").group(1);
    return proxy;
  }

  private String get(String path) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(monitor + path)).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  @Test
  void preloadsLogsAndCountsThenRestartsFromItsBackupAfterAKill() throws Exception {
    Program first = run();
    var alice = new NatPhone(lab.peer(), address, "alice");
    NatPhone bob = new NatPhone(lab.peer(), address, "bob").registered();
    NatPhone.Call call = alice.call(bob.peer);
    assertThat(server.queries()).isZero();
    var guesser = new Caller(lab.peer(), address, "ad min", "guess", Scheme.DIGEST);
    assertThat(guesser.complete(guesser.request("INVITE").replace("ad min", "x")).status())
        .isEqualTo(403);

    assertThat(get("/ready")).isEqualTo("ready\n");
    assertThat(get("/metrics"))
        .contains(
            "proxychain_proxy_authentications_total{outcome=\"accepted\",scheme=\"digest\"} 2.0",
            "proxychain_credentials_home_users 2.0",
            "proxychain_credentials_cache_hits_total",
            "proxychain_credentials_fetch_seconds_sum",
            "proxychain_credentials_certificate_expiry_seconds",
            "proxychain_credentials_left ");
    assertThat(first.err().lines())
        .map(line -> line.replaceFirst("^\\S+", ""))
        .filteredOn(fail2banFilter().asPredicate())
        .singleElement()
        .asString()
        .endsWith("for user ad%20min");

    String backup = folder.resolve("backup").toString();
    server.admin("", "backup", "edge", "--out", backup);
    server.stop();
    first.kill();
    Program second = run("--backup", backup);

    alice.hangUp(call, bob.peer);
    alice.call(bob.peer);
    assertThat(get("/metrics")).contains("proxychain_credentials_backup_in_use 1.0");
    second.terminate().exits(0);
  }

  @Test
  void warmUpLeavesNoTrace() throws Exception {
    Program proxy = run("--warm-up", "4");

    assertThat(get("/metrics").lines())
        .filteredOn(line -> line.startsWith("proxychain_proxy_"))
        .isNotEmpty()
        .allMatch(line -> line.endsWith(" 0.0"));
    assertThat(server.queries()).isZero();
    assertThat(proxy.out()).hasLineCount(1);
    assertThat(proxy.err()).doesNotContain("WarmUp");
  }

  @Test
  void methodsOnSeveralLinesAddUpAndAMisspeltOneIsWarnedOf() throws Exception {
    Files.writeString(
        folder.resolve("proxy.properties"),
        "methods=MESSAGE\nmethods=INVTE\n",
        StandardOpenOption.APPEND);
    Program proxy = run();
    UdpPeer stranger = lab.peer();

    assertThat(stranger.exchange(stranger.request("MESSAGE", "alice"), address).status())
        .isEqualTo(407);
    assertThat(proxy.err())
        .contains("INVTE, which is no registered SIP method", "INVITE is not challenged");
  }

  @Test
  void idleConnectionsLeaveDescriptorsToReachTheServer() throws Exception {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
    command.addAll(Programs.java(Path.of("target/proxychain-proxy.jar")));
    String at = "://127.0.0.1:" + address.getPort();
    Program proxy =
        lab.own(new Programs(folder))
            .start(
                command,
                List.of(
                    "run", "--config=proxy.properties", "--listen=udp" + at, "--listen=tcp" + at));
    proxy.await("^ready ");

    server.stop();
    proxy.await("No connection to the credential server");
    for (int n = 0; n < 300; n++) {
      lab.own(new Socket(address.getAddress(), address.getPort()));
    }

    server.admin("", "user", "disable", "alice");
    server.start();

    NatPhone alice = new NatPhone(lab.peer(), address, "alice");
    await()
        .atMost(UdpPeer.PATIENCE)
        .untilAsserted(() -> assertThatThrownBy(alice::registered).hasMessageContaining("403"));
    assertThat(proxy.err()).contains("The limit of 256 open files");
  }

  @Test
  void onlyAChangeOfHandsUnregistersAPhone() throws Exception {
    Program proxy = run();
    var alice = new NatPhone(lab.peer(), address, "alice");
    NatPhone bob = new NatPhone(lab.peer(), address, "bob").registered();
    proxy.terminate().exits(0);

    server.admin("", "user", "alias", "add", "bob", "tel:+15550100");
    run();
    alice.hangUp(alice.call(bob.peer), bob.peer);

    server.admin("", "user", "remove", "bob");
    server.admin(Lab.PASSWORD, "user", "add", "bob", "--password-stdin");
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> get("/metrics").contains("proxychain_proxy_bindings 0.0"));
  }

  @Test
  void startedInAnOutageItPreloadsOnceAServerAnswers() throws Exception {
    server.stop();
    Program proxy = run();
    assertThat(get("/ready")).contains("no credential server answers");

    server.start();

    proxy.await("Preloaded 2 home users");
    assertThat(get("/ready")).isEqualTo("ready\n");
  }

  /** Returns the shipped expression, which fail2ban applies to a line without its date. */
  private static Pattern fail2banFilter() throws IOException {
    String filter = Files.readString(Path.of("../deploy/fail2ban/filter.conf"));
    return Pattern.compile(
        filter
            .replaceFirst("(?s).*failregex = (\\V+).*", "$1")
            .replace("<ADDR>", "127\\.0\\.0\\.1"));
  }
}
