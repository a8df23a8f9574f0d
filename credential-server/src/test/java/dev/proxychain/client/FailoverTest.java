package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Scheme;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.server.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A proxy whose real server goes away or cannot be used. */
class FailoverTest extends ClientServerFixture {

  @Test
  void movesToTheNextServerWithItsCacheAndItsLease() throws Exception {
    int second = realm.start().address().getPort();
    startProxy(builder -> builder.server("127.0.0.1", second));
    preload();
    Lease lease = cache().leases().current();

    realm.stop(server);

    agent("carol", Scheme.DIGEST).calls(1);
    agent("alice", Scheme.DIGEST).calls(1);
    assertThat(stats().fetches()).isEqualTo(1);
    assertThat(cache().leases().current()).isEqualTo(lease);
  }

  @Test
  void noFetchFailsWhileAServerStops() throws Exception {
    int second = realm.start().address().getPort();
    startProxy(builder -> builder.server("127.0.0.1", second));
    agent("carol", Scheme.DIGEST).calls(1);

    CompletableFuture<Void> stop = CompletableFuture.runAsync(() -> realm.stop(server));
    do {
      assertThat(cache().fetchUncached("carol").join().exists()).isTrue();
    } while (!stop.isDone());

    stop.join();
    assertThat(server.whyNotReady()).contains("The server is stopping.");
    assertThat(
            realm
                .metrics()
                .get("proxychain.server.refusals")
                .tag("reason", "unavailable")
                .counter()
                .count())
        .isOne();
  }

  @Test
  void queryToAFrozenServerIsAnsweredByTheNext() throws Exception {
    try (var second = new BreakableLink(realm.start().address())) {
      second.cut();
      startProxy(
          builder -> builder.server("127.0.0.1", second.port()).timeout(Duration.ofSeconds(3)));
      second.mend();

      wiring.freeze();

      agent("carol", Scheme.PROXYCHAIN).calls(1);
    }
  }

  @Test
  void preloadThatFindsNoServerFailsAndRunsWhenOneAnswers() throws Exception {
    wiring.cut();
    launchProxy(builder -> builder);

    assertThatThrownBy(this::preload).hasMessageContaining("No credential server answers");
    assertThat(agent("alice", Scheme.DIGEST).call()).isEqualTo(503);
    assertThat(agent("alice", Scheme.PROXYCHAIN).call()).isEqualTo(503);

    regainServer();
    soon().until(() -> stats().homeUsers() == 2);
  }

  @Test
  void expiredCertificateIsNamedAndItsRenewalPickedUp() throws Exception {
    clock.advance(Duration.ofDays(-2));
    realm.admin("", "proxy", "renew", "east", "--out", bundle.toString(), "--days", "1").done();
    clock.advance(Duration.ofDays(2));
    launchProxy(builder -> builder);
    byte[] key = client.deriveKey("tokens").getEncoded();
    assertThat(agent("alice", Scheme.PROXYCHAIN).call()).isEqualTo(503);
    assertThatThrownBy(() -> client.awaitReady(Duration.ZERO)).hasMessageContaining("expired");

    realm.admin("", "proxy", "renew", "east", "--out", bundle.toString()).done();

    client.awaitReady(PATIENCE);
    agent("alice", Scheme.PROXYCHAIN).calls(1);
    assertThat(stats().certificateExpiry()).isAfter(clock.instant());
    assertThat(client.deriveKey("tokens").getEncoded()).isEqualTo(key);
  }

  @Test
  void serverOfAnotherRealmIsNotTrusted() throws Exception {
    try (TestServer other = TestServer.create(folder.resolve("other"), clock)) {
      Path foreign = other.addProxy("east");
      launchProxy(builder -> builder.bundle(foreign));

      assertThat(agent("alice", Scheme.PROXYCHAIN).call()).isEqualTo(503);
      assertThatThrownBy(() -> client.awaitReady(Duration.ZERO)).hasMessageContaining("TLS failed");
    }
  }
}
