package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Arrival;
import dev.proxychain.Authenticator;
import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * What these tests share: a real server with home users alice and bob and roaming user carol, the
 * proxy "east" as a real client and authenticator, and one clock for all.
 */
abstract class ClientServerFixture {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Arrival PHONE =
      Arrival.from(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5070));

  @TempDir Path folder;
  final ManualClock clock = new ManualClock(Instant.now());
  TestServer realm;
  CredentialServer server;
  BreakableLink wiring;
  Path bundle;
  CredentialClient client;
  int challenges;

  private Authenticator authenticator;
  private int calls;

  @BeforeEach
  final void startServer() throws IOException {
    realm = TestServer.create(folder.resolve("home"), clock);
    bundle = realm.addProxy("east");
    realm.addUsers("east", Stream.of("alice", "bob"));
    realm.addUsers(null, Stream.of("carol"));
    server = realm.start();
    wiring = new BreakableLink(server.address());
  }

  @AfterEach
  final void stopAll() throws IOException {
    if (client != null) {
      client.close();
    }
    wiring.close();
    realm.close();
  }

  /** Starts the proxy, or starts it anew. It does not wait for a server. */
  final void launchProxy(UnaryOperator<CredentialClient.Builder> settings) throws IOException {
    if (client != null) {
      client.close();
    }
    CredentialClient.Builder builder =
        CredentialClient.builder().bundle(bundle).server("127.0.0.1", wiring.port());
    client = settings.apply(builder.clock(clock).timeout(PATIENCE)).start();
    authenticator = Authenticator.builder().credentials(client).clock(clock).build();
  }

  final void startProxy(UnaryOperator<CredentialClient.Builder> settings) throws Exception {
    launchProxy(settings);
    client.awaitReady(PATIENCE);
  }

  final void startProxy() throws Exception {
    startProxy(builder -> builder);
  }

  final long preload() throws Exception {
    return client.preload(progress -> {}).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  final void loseServer() throws IOException {
    wiring.cut();
    soon().until(() -> !stats().connected());
  }

  final void regainServer() {
    wiring.mend();
    soon().until(() -> stats().connected());
  }

  final void changePassword(String username, String password) {
    realm.admin(password + "\n", "user", "passwd", username, "--password-stdin").done();
  }

  final ClientStatistics stats() {
    return client.statistics();
  }

  final CredentialCache cache() {
    return ((CredentialSupply) client).cache();
  }

  static ConditionFactory soon() {
    return await().pollInSameThread().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE);
  }

  final Agent agent(String username, Scheme scheme) {
    return new Agent(username, username + "-secret", scheme);
  }

  /** A user agent. With Digest it waits for a challenge each time, like an ordinary phone. */
  final class Agent {
    private final String username;
    private final ClientAuthenticator secrets;

    Agent(String username, String password, Scheme scheme) {
      ClientAuthenticator.Builder builder =
          ClientAuthenticator.builder(username, TestServer.REALM).password(password).clock(clock);
      this.username = username;
      this.secrets =
          scheme == Scheme.DIGEST
              ? builder.schemes(scheme).withoutPreemptiveAnswers().build()
              : builder.build();
    }

    /** Returns the final status of an INVITE, with 200 for an acceptance. */
    int call() {
      TextRequest invite = TextRequest.of("INVITE", username, "call-" + ++calls);
      ClientExchange exchange = secrets.begin("east");
      Verdict verdict = send(invite, exchange);
      while (verdict instanceof Verdict.Challenge challenge
          && exchange.onChallenge(challenge.headers()) == ChallengeOutcome.RETRY) {
        challenges++;
        verdict = send(invite, exchange);
      }
      return verdict instanceof Verdict.Rejection rejection ? rejection.status() : 200;
    }

    void calls(int count) {
      for (int n = 0; n < count; n++) {
        assertThat(call()).as("call %d of %s", n, username).isEqualTo(200);
      }
    }

    private Verdict send(TextRequest invite, ClientExchange exchange) {
      TextRequest request = invite;
      for (Header header : exchange.credentials(invite)) {
        request = request.with(header.name(), header.value());
      }
      return authenticator.authenticate(request, PHONE, Runnable::run).join();
    }
  }
}
