package dev.proxychain.proxy;

import static dev.proxychain.proxy.Hosting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.proxy.cluster.ClusterSettings;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.conformance.UdpPeer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A deployment with the proxies east and west. A test class has one real credential server. */
abstract class Clustered {
  @TempDir static Path home;
  static EmbeddedServer server;
  private static final Map<String, CredentialClient> clients = new HashMap<>();

  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  Programs programs;

  @BeforeAll
  static void install() throws IOException {
    server = EmbeddedServer.create(home.resolve("home"), "example.com");
    List.of("alice", "bob", "carol").forEach(user -> server.addUser(user, Lab.PASSWORD));
    int port = server.start().getPort();
    for (String name : List.of("east", "west")) {
      Path bundle = server.addProxy(name);
      clients.put(
          name, CredentialClient.builder().bundle(bundle).server("127.0.0.1", port).start());
    }
  }

  @AfterAll
  static void uninstall() {
    clients.values().forEach(CredentialClient::close);
    server.close();
  }

  @BeforeEach
  void makeRoom() {
    programs = lab.own(new Programs(folder));
  }

  static void admin(String command) {
    server.admin(Lab.PASSWORD, command.split(" "));
  }

  /** Writes cert.pem and key.pem for 127.0.0.1. The certificate is its own authority. */
  final Path certificate(String prefix) {
    programs
        .start(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj"
                + " /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout %skey.pem -out %scert.pem"
                    .formatted(prefix, prefix))
        .done();
    return folder.resolve(prefix + "cert.pem");
  }

  /** Registers Bob at one proxy, and calls him through the other. */
  final void assertConnects(Node callers, Node callees) throws Exception {
    callees.awaitOther("up");
    NatPhone bob = callees.phone("bob").registered();
    callers.awaitCopies(1);
    NatPhone alice = callers.phone("alice");
    NatPhone.Call call = alice.call(bob.peer);
    assertThat(call.delivered().source()).isEqualTo(callees.address);
    alice.hangUp(call, bob.peer);
    assertThat(bob.complete(bob.request("REGISTER").with("Expires", "0")).status()).isEqualTo(200);
    callers.awaitCopies(0);
  }

  /** A proxy that keeps its address, its keys and its bindings file when it is started again. */
  final class Node {
    final InetSocketAddress address = UdpPeer.freeAddress();
    MeterRegistry metrics;
    SipProxy proxy;
    private final String name;
    private final Function<Path, ClusterSettings> store;
    private UnaryOperator<ProxyBuilder> more = settings -> settings;

    Node(String name, Redis redis) {
      this(name, bundle -> new ClusterSettings("redis://" + redis.address(), bundle));
    }

    Node(String name, Function<Path, ClusterSettings> store) {
      this.name = name;
      this.store = store;
    }

    Node start(UnaryOperator<ProxyBuilder> settings) throws Exception {
      more = settings;
      return start();
    }

    Node start() throws Exception {
      CredentialClient client = clients.get(name);
      client.awaitReady(UdpPeer.PATIENCE);
      metrics = new SimpleMeterRegistry();
      ProxyBuilder settings =
          SipProxy.builder()
              .listen("udp://127.0.0.1:" + address.getPort())
              .authentication(Authenticator.builder().credentials(client))
              .threads(1)
              // On a busy machine a late answer would make a proxy count as down.
              .probeInterval(Duration.ofHours(1))
              .tokenKey(Arrays.copyOf(name.getBytes(UTF_8), 16))
              .bindingsFile(folder.resolve(address.getPort() + ".bindings"))
              .metrics(metrics);
      proxy = lab.own(more.apply(settings).cluster(store.apply(server.bundle(name))).start());
      return this;
    }

    NatPhone phone(String user) {
      return phone(user, lab.peer());
    }

    NatPhone phone(String user, UdpPeer peer) {
      return new NatPhone(peer, address, user);
    }

    SupportDesk desk() {
      return proxy.desk();
    }

    double gauge(String name, String... tags) {
      return metrics.get("proxychain.proxy." + name).tags(tags).gauge().value();
    }

    double count(String name, String... tags) {
      return metrics.get("proxychain.proxy." + name).tags(tags).counter().count();
    }

    void await(String gauge, int value, String... tags) {
      soon().untilAsserted(() -> assertThat(gauge(gauge, tags)).as(gauge).isEqualTo(value));
    }

    /** Waits until it has this many of the other proxy's bindings. */
    void awaitCopies(int count) {
      await("location.bindings", count);
    }

    void awaitOther(String state) {
      await("location.proxies", 1, "state", state);
    }
  }
}
