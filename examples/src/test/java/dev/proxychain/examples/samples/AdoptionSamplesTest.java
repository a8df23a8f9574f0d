package dev.proxychain.examples.samples;

import static dev.proxychain.internal.digest.DigestHash.MD5;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.AddressPolicy;
import dev.proxychain.Authenticator;
import dev.proxychain.CredentialSource;
import dev.proxychain.InProcessCredentials;
import dev.proxychain.RefusalReason;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.examples.samples.BlockingUserStore.Subscriber;
import dev.proxychain.jainsip.ServerGuard;
import dev.proxychain.jainsip.testing.AcceptingServer;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.server.AccountChange;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.server.RealmChange;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sip.SipException;
import javax.sip.message.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples for addresses, realms, own stores, carriers and reasons, on a real stack. */
class AdoptionSamplesTest {
  private static final String CAMERA = "34020000001320000001";

  private final UdpPeer phone = new UdpPeer();
  private final TestStack server = new TestStack("udp", Map.of(TestStack.DIALOGS, "off"));
  private final AcceptingServer registrar = new AcceptingServer();

  AdoptionSamplesTest() throws SipException {}

  @AfterEach
  void stop() {
    server.close();
    phone.close();
  }

  @Test
  void camerasAndTrunksMayUseTheirAddressesAndNoOthers() throws Exception {
    var credentials = CredentialSource.inProcess("example.com", everyoneHas("secret"));
    protect(AllowMoreAddresses.authenticator(credentials, Set.of("trunk")));

    assertThat(status("REGISTER", CAMERA + "@192.168.80.2", CAMERA + "@example.com"))
        .isEqualTo(200);
    assertThat(status("INVITE", "+15550100@pbx.example", "trunk@example.com")).isEqualTo(200);
    assertThat(status("INVITE", "+15550100@pbx.example", CAMERA + "@example.com")).isEqualTo(403);
    assertThat(status("REGISTER", "alice@example.com", "trunk@example.com")).isEqualTo(403);
  }

  @Test
  void aBlockingStoresUsersOutlastItsDatabase() throws Exception {
    var down = new AtomicBoolean();
    BlockingUserStore.SubscriberDao dao =
        name -> {
          if (down.get()) {
            throw new IOException("the database is down");
          }
          String rest = ":example.com:secret";
          return Optional.of(
              new Subscriber(MD5.hex(name + rest), MD5.hex(name + "@example.com" + rest)));
        };
    var credentials = BlockingUserStore.credentials(dao, ForkJoinPool.commonPool());
    protect(Authenticator.builder().credentials(credentials).build());
    assertThat(status("REGISTER", "alice@example.com", "alice@example.com")).isEqualTo(200);

    down.set(true);

    assertThat(status("REGISTER", "alice@example.com", "alice@example.com@example.com"))
        .isEqualTo(200);
    assertThat(status("REGISTER", "bob@example.com", "bob@example.com")).isEqualTo(503);
  }

  @Test
  void ownStoresServeARealmEach() throws Exception {
    protect(SeveralRealms.ofOwnStores(everyoneHas("another"), everyoneHas("secret")));

    assertThat(status("REGISTER", "100@sip.acme.example", "100@acme.example")).isEqualTo(200);
    assertThat(status("REGISTER", "100@example.com", "100@example.com")).isEqualTo(403);
    assertThat(registrar.users).containsExactly("100@acme.example");
    assertThat(registrar.credentials).isEmpty();
  }

  @Test
  void aCredentialServersRealmsAreServedOnlyOnRequest(@TempDir Path folder) throws Exception {
    try (var issuer = EmbeddedServer.create(folder.resolve("home"), "example.com")) {
      var accounts = issuer.provisioning("test");
      accounts.addRealm("acme.example", new RealmChange());
      accounts.addAccount("acme.example", "100", new AccountChange().password("secret"));
      issuer.addUser("100", "another");
      var connection = CredentialClient.builder().bundle(issuer.addProxy("edge"));
      try (var client = connection.server("127.0.0.1", issuer.start().getPort()).start()) {
        protect(SeveralRealms.ofACredentialServer(client));
        client.awaitReady(UdpPeer.PATIENCE);

        assertThat(status("REGISTER", "100@acme.example", "100@acme.example")).isEqualTo(200);
        assertThat(status("REGISTER", "100@example.com", "100@example.com")).isEqualTo(403);
        assertThat(registrar.users).containsExactly("100@acme.example");
        assertThat(challengeOf(Authenticator.builder().credentials(client).build()))
            .contains("realm=\"example.com\"");
      }
    }
  }

  @Test
  void aCamerasIdChoosesItsRealm() throws Exception {
    var credentials = InProcessCredentials.builder("example.com", everyoneHas("another")).build();
    credentials.addRealm("3402000000", everyoneHas("secret"));
    protect(
        SeveralRealms.byDeviceId(
            Authenticator.builder()
                .credentials(credentials)
                .addressPolicy(AddressPolicy.ownNameAtAnyHost())));

    assertThat(status("REGISTER", CAMERA + "@192.168.80.2", CAMERA + "@3402000000")).isEqualTo(200);
    assertThat(registrar.users).containsExactly(CAMERA + "@3402000000");
  }

  @Test
  void aCarriersAccountLogsInWithAndWithoutATransaction() throws Exception {
    protect(OwnUserStore.authenticator(Map.of("4711", "secret")));
    try (var gateway = new TestStack("udp", Map.of())) {
      var listener = new RecordingListener();

      ManyAccounts.send(
          gateway.provider,
          listener,
          server.address,
          "4711",
          "secret",
          request(gateway, "REGISTER"),
          request(gateway, "MESSAGE"));

      assertThat(listener.nextResponse().getResponse().getStatusCode()).isEqualTo(200);
      assertThat(listener.nextResponse().getResponse().getStatusCode()).isEqualTo(200);
    }
  }

  @Test
  void theGuardsOwnRefusalsHaveAReasonToo() throws Exception {
    var counts = new ConcurrentHashMap<RefusalReason, Integer>();
    var credentials = CredentialSource.inProcess("example.com", everyoneHas("another"));
    protect(ReasonsAndViews.counting(Authenticator.builder().credentials(credentials), counts));

    status("REGISTER", "alice@example.com", "alice@example.com");
    phone.exchange(phone.request("REGISTER", "alice").with("Expires", "soon"), server.address);

    assertThat(counts)
        .isEqualTo(Map.of(RefusalReason.WRONG_PASSWORD, 1, RefusalReason.MALFORMED, 1));
  }

  private String challengeOf(Authenticator authenticator) {
    byte[] bytes = phone.request("REGISTER", "100").replace("example.com", "acme.example").bytes();
    Verdict verdict =
        ReasonsAndViews.check(authenticator, bytes, phone.address(), Runnable::run).join();
    return ((Verdict.Challenge) verdict).headers().get(0).value();
  }

  private static AccountStore everyoneHas(String password) {
    return name -> completedFuture(Optional.of(Account.withPassword(password)));
  }

  private void protect(Authenticator authenticator) throws Exception {
    server.provider.addSipListener(
        ServerGuard.builder(authenticator).stateless().build().protect(server.stack, registrar));
  }

  /** Sends a request from an address, logging in as {@code NAME@REALM} with "secret". */
  private int status(String method, String address, String login) {
    int at = login.lastIndexOf('@');
    var caller =
        new Caller(
            phone,
            server.address,
            login.substring(0, at),
            login.substring(at + 1),
            "secret",
            Scheme.DIGEST);
    return caller.complete(phone.request(method, "x").replace("x@example.com", address)).status();
  }

  private Request request(TestStack from, String method) throws Exception {
    return TestStack.parse(
        TextRequest.of(method, "4711", method)
            .replace("5070", Integer.toString(from.address.getPort()))
            .with("Route", "<sip:127.0.0.1:" + server.address.getPort() + ";lr>")
            .text());
  }
}
