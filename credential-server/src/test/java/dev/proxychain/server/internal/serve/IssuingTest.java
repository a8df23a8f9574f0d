package dev.proxychain.server.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IssuingTest extends HomeFixture {
  private static Query replacing(ChainUse use) {
    return new Query("alice", WireProxy.BOTH, List.of(), Query.Held.NOTHING, use);
  }

  @Test
  void credentialsAreForTheProxyInTheCertificate() throws Exception {
    Secrets secrets = TestServer.user("alice").secrets();
    for (Path bundle : List.of(edge, server.addProxy("other"))) {
      WireProxy proxy = ready(bundle);
      String name = Bundle.read(bundle).proxyName();

      Grant grant = proxy.fetch("alice");

      var keys = new ChainKeys(secrets.key(), "alice", TestServer.REALM);
      assertThat(grant.chain()).isEqualTo(keys.issue(name, grant.chain().terms()));
      assertThat(grant.states().packed())
          .isEqualTo(
              LeaseStates.compute(secrets.ha1(), proxy.leases(), Set.of(DigestHash.MD5)).packed());
      assertThat(grant.origin() == Grant.Origin.HOME).isEqualTo(name.equals("edge"));
    }
  }

  @Test
  void anotherProxysLeaseGivesNoStates() throws Exception {
    List<Lease> foreign = ready(edge).leases();
    clock.advance(Duration.ofMinutes(1));

    Grant grant =
        ready(server.addProxy("other")).fetch(Query.fresh("alice", WireProxy.BOTH, foreign));

    assertThat(grant.states().packed()).isEmpty();
  }

  @Test
  void nextLeaseIsOfferedAtHalfLifeAndTheLastEnds() throws Exception {
    WireProxy proxy = ready(edge);

    clock.advance(Duration.ofHours(13));
    List<Lease> both = proxy.next(ToProxy.LeaseOffer.class).leases();
    clock.advance(Duration.ofHours(11));

    assertThat(both).hasSize(2).startsWith(proxy.leases().get(0));
    assertThat(proxy.next(ToProxy.LeaseOffer.class).leases()).containsExactly(both.get(1));
  }

  @Test
  void leaseThatAnotherServerDrewIsHonoured() throws Exception {
    WireProxy proxy = ready(edge);
    Lease drawn = home.leases().renewed("edge", Duration.ofDays(7)).get(1);

    Grant grant = proxy.fetch(Query.fresh("alice", WireProxy.BOTH, List.of(drawn)));

    assertThat(grant.states().state(drawn, Ha1Kind.MD5)).isNotNull();
  }

  @Test
  void chainsGrowForABusyAccountAndForAllUnderLoad() throws Exception {
    var policy = new IssuingPolicy(100, 1000, Duration.ofDays(1), Duration.ofDays(1), 3);
    WireProxy proxy = closeLater(WireProxy.ready(server.start(0, policy).address(), edge));

    assertThat(proxy.fetch(replacing(new ChainUse(100, 100, 30))).chain().terms().length())
        .isEqualTo(800);
    assertThat(proxy.fetch("alice").chain().terms().length()).isEqualTo(100);
    assertThat(proxy.fetch("alice").chain().terms().length()).isEqualTo(400);
    clock.advance(Duration.ofMinutes(2));
    assertThat(proxy.fetch("alice").chain().terms().length()).isEqualTo(100);
    assertThat(proxy.fetch(replacing(new ChainUse(800, 800, 30))).chain().terms().length())
        .isEqualTo(1000);
  }

  @Test
  void everyPipelinedQueryIsAnsweredOnce() throws Exception {
    server.addUsers(null, names(1000));
    WireProxy proxy = ready(edge);
    for (int first = 0; first < 2000; first += 100) {
      proxy.send(
          new ToServer.Queries(
              IntStream.range(first, first + 100)
                  .mapToObj(
                      id ->
                          ToServer.Ask.of(
                              id, Query.fresh("user" + id, WireProxy.BOTH, proxy.leases())))
                  .toList()));
    }

    Set<Integer> answered = new HashSet<>();
    while (answered.size() < 2000) {
      for (ToProxy.Granted answer : proxy.next(ToProxy.Grants.class).answers()) {
        assertThat(answered.add(answer.id())).isTrue();
        assertThat(answer.grant().accountId()).isEqualTo("user" + answer.id());
        assertThat(answer.grant().allowsChain()).isEqualTo(answer.id() < 1000);
      }
    }
    assertThat(
            server
                .metrics()
                .get("proxychain.server.queries")
                .tag("outcome", "no_account")
                .counter()
                .count())
        .isEqualTo(1000);
  }

  @Test
  void preloadKeepsToItsWindowAndSpreadsExpiries() throws Exception {
    server.addUsers("edge", names(5000));
    server.addUsers("other", Stream.of("bob"));
    server.setEnabled("alice", false);
    WireProxy proxy = ready(edge);
    proxy.send(new ToServer.Preload(3, WireProxy.BOTH, List.of(proxy.leases().get(0).id())));

    List<Grant> grants = new ArrayList<>();
    while (grants.size() + Wire.MAX_BATCH <= Wire.PRELOAD_WINDOW) {
      grants.addAll(proxy.next(ToProxy.Preloaded.class).grants());
    }
    // A revocation takes far longer than a page would, and comes although the window is full.
    server.admin().users().remove(TestServer.REALM, "bob", null);
    proxy.next(ToProxy.Revoked.class);
    proxy.send(new ToServer.PreloadAck(3, grants.size()));
    while (grants.size() < 5000) {
      ToProxy.Preloaded page = proxy.next(ToProxy.Preloaded.class);
      assertThat(page.total()).isEqualTo(5000);
      grants.addAll(page.grants());
    }

    assertThat(proxy.next(ToProxy.PreloadEnd.class)).isEqualTo(new ToProxy.PreloadEnd(3, true));
    assertThat(grants.stream().map(Grant::accountId).toList()).isEqualTo(names(5000).toList());
    assertThat(grants)
        .allMatch(grant -> grant.states().covers(proxy.leases().get(0), DigestHash.MD5));
    long now = clock.instant().getEpochSecond();
    assertThat(
            grants.stream()
                .map(grant -> (grant.chain().terms().expiry() - now - 1) / 3600)
                .distinct())
        .contains(18L, 19L, 20L, 21L, 22L, 23L)
        .allMatch(hours -> hours >= 17 && hours <= 23);
  }

  @Test
  void restrictedProxyDropsAndNoLongerGetsOtherUsers() throws Exception {
    server.addUser("bob");
    WireProxy proxy = ready(edge);
    assertThat(proxy.fetch("bob").chain()).isNotNull();

    server.admin("", "proxy", "restrict", "edge").done();

    proxy.next(ToProxy.RevokedAll.class);
    assertThat(proxy.fetch("bob").revision()).isEqualTo(Grant.NO_ACCOUNT);
    assertThat(proxy.fetch("alice").chain()).isNotNull();
  }
}
