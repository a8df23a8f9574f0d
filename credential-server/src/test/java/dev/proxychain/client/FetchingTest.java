package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.digest.Lease;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How often a proxy asks the real server. */
class FetchingTest extends ClientServerFixture {

  @Test
  void hundredRequestsOnOneChainCauseOneFetch() throws Exception {
    startProxy(builder -> builder.fetching(Fetching.ON_DEMAND));
    Agent alice = agent("alice", Scheme.PROXYCHAIN);

    alice.calls(100);
    assertThat(stats().fetches()).isEqualTo(1);
    assertThat(stats().cacheMisses()).isEqualTo(1);
    assertThat(stats().credentialsLeft()).isZero();

    alice.calls(1);
    assertThat(stats().fetches()).isEqualTo(2);
    assertThat(stats().fetchTime()).isPositive();
  }

  @Test
  void thousandDigestCallsByTenUsersCauseTenFetchesAndOutlastTheServer() throws Exception {
    realm.addUsers(null, IntStream.range(0, 10).mapToObj(n -> "user" + n));
    List<Agent> phones =
        IntStream.range(0, 10).mapToObj(n -> agent("user" + n, Scheme.DIGEST)).toList();
    startProxy();

    phones.forEach(phone -> phone.calls(100));
    assertThat(stats().fetches()).isEqualTo(10);

    realm.stop(server);
    phones.forEach(phone -> phone.calls(10));
    assertThat(agent("carol", Scheme.DIGEST).call()).isEqualTo(503);
  }

  @Test
  void baselineFetchesForEveryRequest() throws Exception {
    startProxy(builder -> builder.fetching(Fetching.EVERY_REQUEST));
    Agent phone = agent("alice", Scheme.DIGEST);

    phone.calls(20);
    assertThat(stats().fetches()).isEqualTo(20);

    loseServer();
    assertThat(phone.call()).isEqualTo(503);
  }

  @Test
  void preloadLoadsOnlyHomeUsersWhoThenNeedNoFetch() throws Exception {
    // More than one window, so that the server has to wait for acknowledgements.
    int added = Wire.PRELOAD_WINDOW + 1000;
    realm.addUsers("east", IntStream.range(0, added).mapToObj(n -> "user" + n));
    startProxy(builder -> builder.roamingCapacity(1));
    List<PreloadProgress> progress = new CopyOnWriteArrayList<>();

    assertThat(client.preload(progress::add)).succeedsWithin(PATIENCE).isEqualTo(added + 2L);

    assertThat(progress).hasSizeGreaterThan(5).endsWith(new PreloadProgress(added + 2, added + 2));
    assertThat(stats().homeUsers()).isEqualTo(added + 2);
    assertThat(stats().roamingUsers()).isZero();
    agent("user5000", Scheme.DIGEST).calls(1);
    agent("alice", Scheme.PROXYCHAIN).calls(1);
    assertThat(stats().fetches()).isZero();
  }

  @Test
  void threeChainsInARowAreReplacedBeforeACallNeedsThem() throws Exception {
    startProxy();
    preload();
    Agent alice = agent("alice", Scheme.PROXYCHAIN);

    for (int replaced = 1; replaced <= 3; replaced++) {
      int quarter = 25;
      while (cache().find("alice").remaining(clock.millis()) > quarter + 1) {
        alice.calls(1);
      }
      // Spent this slowly, the next chain is no longer than this one.
      clock.advance(Duration.ofHours(1));
      alice.calls(1);
      soon().until(() -> cache().find("alice").remaining(clock.millis()) > quarter);
      loseServer();
      alice.calls(quarter + 1);
      regainServer();
      assertThat(stats().fetches()).isEqualTo(replaced);
    }
    assertThat(stats().failedFetches()).isZero();
  }

  @Test
  void leasesAndChainsRotateForTwoDaysWithNoCallFailingOrWaiting() throws Exception {
    startProxy();
    preload();
    Agent phone = agent("alice", Scheme.DIGEST);
    Agent bob = agent("bob", Scheme.PROXYCHAIN);

    for (int rotation = 0; rotation < 4; rotation++) {
      Lease before = cache().leases().current();
      clock.advance(Duration.ofHours(12));
      soon().until(() -> !cache().leases().wanted().equals(List.of(before)));
      phone.calls(1);
      clock.advance(Duration.ofMinutes(31));
      soon().until(() -> !cache().leases().current().equals(before));
      // With no server to ask, these show that the cache was ready for the new lease.
      loseServer();
      phone.calls(1);
      bob.calls(1);
      regainServer();
    }
    assertThat(stats().cacheMisses()).isZero();
  }
}
