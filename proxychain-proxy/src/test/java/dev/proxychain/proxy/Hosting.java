package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Authenticator;
import dev.proxychain.Scheme;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * A hosting operator: one real credential server for a test class, and a proxy for each test. The
 * realms acme and globex each have the extensions 100 and 101, and acme has the trunk "pbx".
 */
abstract class Hosting {
  static final String ACME = "acme.example";
  static final String GLOBEX = "globex.example";
  static final String PBX_NUMBER = "+12025550142";

  @TempDir static Path folder;
  private static EmbeddedServer server;
  private static InetSocketAddress serverAddress;
  private static Path bundle;

  @RegisterExtension final Lab lab = new Lab();

  @BeforeAll
  static void install() throws IOException {
    server = EmbeddedServer.create(folder.resolve("home"), "example.com");
    bundle = server.addProxy("edge");
    admin("realm add acme.example --domain sip.acme.example --country US");
    admin("realm add globex.example");
    addUsers("example.com", "100");
    addUsers(ACME, "100", "101", "pbx");
    addUsers(GLOBEX, "100", "101");
    admin("user number add pbx +12025550100..+12025550199 --realm acme.example");
    serverAddress = server.start();
  }

  @AfterAll
  static void uninstall() {
    server.close();
  }

  static void admin(String command) {
    server.admin("", command.split(" "));
  }

  /** Adds an account. What follows its name are options. */
  static void addUser(String realm, String nameAndOptions) {
    server.admin(
        passwordIn(realm),
        ("user add " + nameAndOptions + " --password-stdin --realm " + realm).split(" "));
  }

  /** Adds an account to the default realm. */
  static void addUserWith(String password, String nameAndOptions) {
    server.admin(password, ("user add " + nameAndOptions + " --password-stdin").split(" "));
  }

  static void addUsers(String realm, String... names) {
    Stream.of(names).forEach(name -> addUser(realm, name));
  }

  static String passwordIn(String realm) {
    return "secret-of-" + realm;
  }

  static ConditionFactory soon() {
    return await().pollInSameThread().pollInterval(Duration.ofMillis(20)).atMost(UdpPeer.PATIENCE);
  }

  final CredentialClient.Builder client() {
    return CredentialClient.builder().bundle(bundle).server("127.0.0.1", serverAddress.getPort());
  }

  /** Returns what a proxy of the same bundle needs to start while no server answers. */
  final CredentialClient.Builder clientInAnOutage(Path backup) {
    return CredentialClient.builder().bundle(bundle).server("127.0.0.1", 9).backup(backup);
  }

  final void start() throws Exception {
    start(settings -> settings);
  }

  final void start(UnaryOperator<ProxyBuilder> settings) throws Exception {
    start(client(), settings);
  }

  final void start(CredentialClient.Builder source, UnaryOperator<ProxyBuilder> settings)
      throws Exception {
    CredentialClient client = lab.own(source.start());
    lab.start(
        settings.apply(lab.settings().authentication(Authenticator.builder().credentials(client))));
    client.awaitReady(UdpPeer.PATIENCE);
  }

  final Party user(String name, String realm) {
    return new Party(lab.peer(), name, realm);
  }

  /**
   * A phone, a PBX or a carrier. It is busy, so that 486 shows that a call has reached somebody.
   */
  final class Party {
    final UdpPeer peer;
    private final String name;
    private final String realm;
    private String password;
    private Scheme scheme = Scheme.DIGEST;

    Party(UdpPeer peer, String name, String realm) {
      this.peer = peer;
      this.name = name;
      this.realm = realm;
      this.password = passwordIn(realm);
      peer.onMessage(
          message -> {
            if (message.isRequest("INVITE")) {
              peer.respond(message, 486);
            }
          });
    }

    Party using(Scheme other) {
      scheme = other;
      return this;
    }

    Party knowing(String other) {
      password = other;
      return this;
    }

    /** Has it wait for the test to answer. */
    Party idle() {
      peer.onMessage(message -> {});
      return this;
    }

    Party registered() {
      assertThat(registerAs(name + "@" + realm)).isEqualTo(200);
      return this;
    }

    int registerAs(String address) {
      return complete(
              peer.request("REGISTER", name)
                  .replace(name + "@example.com", address)
                  .replace("REGISTER sip:example.com", "REGISTER sip:" + address.split("@", 2)[1]))
          .status();
    }

    /** Takes an address with no scheme, or a user of its own realm. */
    TextRequest invite(String to) {
      return invite(name, to);
    }

    TextRequest invite(String from, String to) {
      return peer.request("INVITE", "caller")
          .replace("sip:caller@example.com", uri(from))
          .replace("sip:bob@example.com", uri(to));
    }

    private String uri(String address) {
      return address.startsWith("tel:")
          ? address
          : "sip:" + address + (address.contains("@") ? "" : "@" + realm);
    }

    int call(String to) {
      return complete(invite(to)).status();
    }

    int callAs(String from, String to) {
      return complete(invite(from, to)).status();
    }

    /** Answers challenges. */
    WireMessage complete(TextRequest request) {
      return caller().complete(request);
    }

    /** Answers none. */
    WireMessage exchange(TextRequest request) {
      return peer.exchange(request, lab.address());
    }

    private Caller caller() {
      return new Caller(peer, lab.address(), name, realm, password, scheme);
    }

    /** Returns the next call that it has got. */
    WireMessage rung() {
      return peer.take(message -> message.isRequest("INVITE"));
    }

    void assertNeverRung() {
      Lab.flush(peer, lab.address());
      assertThat(peer.received(message -> message.isRequest("INVITE"))).isEmpty();
    }

    /** Sets up a call, which each side in turn then ends. Both must get through. */
    void talkTo(Party callee, TextRequest request, boolean challenged) {
      TextRequest invite = challenged ? caller().answered(request) : request;
      peer.send(invite.text(), lab.address());
      WireMessage delivered = callee.idle().peer.take(message -> message.isCopyOf(invite));
      callee.peer.respond(delivered, 200);
      WireMessage ok = peer.finalResponse(invite, lab.address());
      TextRequest ack = Dialogs.fromCaller("ACK", Dialogs.sequenceOf(invite), invite, ok);
      peer.send(ack.text(), lab.address());
      callee.peer.take(message -> message.isCopyOf(ack));

      for (Party party : List.of(this, callee)) {
        party.peer.onMessage(
            message -> {
              if (message.isRequest("BYE")) {
                party.peer.respond(message, 200);
              }
            });
      }
      assertThat(complete(Dialogs.fromCaller("BYE", 10, invite, ok)).status()).isEqualTo(200);
      assertThat(callee.complete(Dialogs.fromCallee("BYE", 1, delivered, callee.peer)).status())
          .isEqualTo(200);
    }
  }
}
