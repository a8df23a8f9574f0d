package dev.proxychain.client.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.CapturedLog;
import dev.proxychain.client.Samples;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.testing.ManualClock;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TieredAccountsTest {
  private final TieredAccounts accounts = new TieredAccounts(100);
  private final CredentialCache cache =
      new CredentialCache(
          query -> new CompletableFuture<>(),
          accounts,
          CredentialCache.Mode.ON_DEMAND,
          new ManualClock(),
          new SecureRandom());

  private void use(String username) {
    if (cache.find(username) == null) {
      cache.load(Samples.grant(username, 1, Samples.LEASE));
    }
  }

  private long cached(String prefix, int count) {
    return IntStream.range(0, count).filter(n -> accounts.peek(prefix + n) != null).count();
  }

  @Test
  void madeUpNamesEvictNobodyAndAreBounded() {
    IntStream.range(0, 100).forEach(n -> use("real" + n));

    int scan = 3 * TieredAccounts.MAX_UNKNOWN;
    IntStream.range(0, scan).forEach(n -> cache.load(Grant.noAccount("guess" + n)));

    assertThat(cached("real", 100)).isEqualTo(100);
    assertThat(cached("guess", scan)).isBetween(1L, (long) TieredAccounts.MAX_UNKNOWN);
  }

  @Test
  void homeUsersAndFrequentUsersOutlastACrowdOfVisitors() {
    IntStream.range(0, 300)
        .forEach(n -> cache.load(Samples.grant("home" + n, 1, Samples.LEASE).atHome()));
    IntStream.range(0, 50).forEach(n -> use("early" + n));
    IntStream.range(0, 500).forEach(n -> use("frequent" + n % 50));

    IntStream.range(0, 400).forEach(n -> use("visitor" + n));

    assertThat(cached("home", 300)).isEqualTo(300);
    assertThat(cached("frequent", 50)).isGreaterThanOrEqualTo(45);
    assertThat(accounts.roamingUsers()).isEqualTo(100);
  }

  @Test
  void userMovesHomeWhenAServerSaysSo() {
    use("alice");
    cache.load(Samples.grant("alice", 1, Samples.LEASE).atHome());

    assertThat(accounts.homeUsers()).isEqualTo(1);
    assertThat(accounts.roamingUsers()).isZero();
  }

  @Test
  void homeUsersWhoWouldNotFitTheHeapAreCachedAsRoamingAndTheLogSaysSo() {
    try (var log = new CapturedLog()) {
      cache.useLeases(Leases.only(Samples.LEASE));
      Grant any = Samples.grant("any", 1, Samples.LEASE);
      for (long n = 0; n < TieredAccounts.MAX_HOME_USERS + 1000; n++) {
        cache.load(
            new Grant(
                "+1555" + n,
                1,
                true,
                true,
                Profile.PLAIN,
                any.chain(),
                null,
                any.states(),
                Grant.Origin.HOME));
      }

      assertThat(accounts.homeUsers())
          .isEqualTo(TieredAccounts.MAX_HOME_USERS)
          .isGreaterThan(300_000);
      assertThat(accounts.roamingUsers()).isEqualTo(100);
      assertThat(log.text()).containsOnlyOnce("Raise -Xmx");
    }
  }
}
