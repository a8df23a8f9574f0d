package dev.proxychain.client.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.Samples;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TestIssuer;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The prefetcher and the rotation of leases, with the real issuer and a clock that the test moves.
 */
class PrefetcherTest {
  private static final int USERS = 600;

  private final ManualClock clock = new ManualClock();
  private final TestIssuer issuer = new TestIssuer(CredentialCache.Mode.PREFETCH, clock);
  private final TieredAccounts accounts = new TieredAccounts(USERS);
  private final CredentialCache cache =
      new CredentialCache(
          this::fetch, accounts, CredentialCache.Mode.PREFETCH, clock, new SecureRandom());
  private final LeaseRotation leases = new LeaseRotation(cache::useLeases, clock);
  private final Lease first = lease(1, 24);
  private final Lease second = lease(2, 36);
  private boolean connected = true;
  private String failingUser = "";
  private CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
  private int fetches;
  private final Prefetcher prefetcher =
      new Prefetcher(cache, accounts, leases, () -> connected, clock);

  private Lease lease(int id, int hours) {
    return Lease.draw(id, clock.millis() / 1000 + hours * 3600L, new SecureRandom());
  }

  private CompletableFuture<Grant> fetch(Query query) {
    fetches++;
    return query.accountId().equals(failingUser)
        ? CompletableFuture.failedFuture(new IOException("overloaded"))
        : gate.thenApply(open -> issuer.grant(query));
  }

  @BeforeEach
  void fillCache() {
    cache.require(Samples.DEMAND);
    leases.offer(List.of(first));
    for (int n = 0; n < USERS; n++) {
      issuer.user("user" + n, "secret");
      assertThat(cache.fetch("user" + n)).isCompleted();
    }
    fetches = 0;
  }

  /** Lets time pass, and returns the most fetches in any minute of it. */
  private int run(int minutes) {
    int most = 0;
    for (int minute = 0; minute < minutes; minute++) {
      int before = fetches;
      clock.advance(Duration.ofMinutes(1));
      leases.update(null, !connected);
      prefetcher.advance();
      most = Math.max(most, fetches - before);
    }
    return most;
  }

  @Test
  void replacesChainsAtASteadyPaceWithAThirdOfTheirLifeLeft() {
    run(15 * 60);
    assertThat(fetches).isZero();

    assertThat(run(2 * 60)).isBetween(1, USERS / 30 + 1);

    assertThat(fetches).isEqualTo(USERS);
    assertThat(accounts.credentialsLeft(clock.millis())).isEqualTo(USERS * 100);
    assertThat(accounts.credentialsLeft(clock.millis() + Duration.ofHours(20).toMillis()))
        .isEqualTo(USERS * 100);
  }

  @Test
  void usesTheNextLeaseOnlyOnceEveryoneHasItsStates() {
    leases.offer(List.of(first, second));
    assertThat(run(20)).isBetween(1, USERS / 30 + 1);
    assertThat(cache.leases().current()).isEqualTo(first);

    run(12);
    assertThat(cache.leases()).isEqualTo(new Leases(second, List.of(second), List.of(first)));
    assertThat(accounts.all()).allMatch(a -> a.states().covers(second, DigestHash.MD5));
    assertThat(fetches).isEqualTo(USERS);

    run(40);
    assertThat(accounts.all()).noneMatch(a -> a.states().covers(first, DigestHash.MD5));
  }

  @Test
  void fetchThatWasAlreadyUnderWayDoesNotCountForTheNextLease() {
    var slow = new CompletableFuture<Void>();
    gate = slow;
    assertThat(cache.fetch("user7")).isNotDone();
    gate = CompletableFuture.completedFuture(null);
    leases.offer(List.of(first, second));
    run(40);
    assertThat(cache.leases().current()).isEqualTo(first);

    slow.complete(null);
    run(1);

    assertThat(cache.leases().current()).isEqualTo(second);
    assertThat(accounts.peek("user7").states().covers(second, DigestHash.MD5)).isTrue();
  }

  @Test
  void failedFetchDelaysTheNextLeaseButNotForEver() {
    failingUser = "user7";
    leases.offer(List.of(first, second));

    run(17 * 60);
    assertThat(cache.leases().current()).isEqualTo(first);
    run(61);
    assertThat(cache.leases().current()).isEqualTo(second);
  }

  @Test
  void inAnOutageTheLeaseThatEveryoneHasServesToItsEnd() {
    leases.offer(List.of(first, second));
    connected = false;

    run(24 * 60 - 1);
    assertThat(cache.leases().current()).isEqualTo(first);
    run(1);
    assertThat(cache.leases().current()).isEqualTo(second);
    assertThat(fetches).isZero();

    connected = true;
    prefetcher.hurry();
    prefetcher.advance();
    assertThat(fetches).isEqualTo(USERS);
  }

  @Test
  void clockThatIsSetBackDoesNotStopPrefetching() {
    clock.advance(Duration.ofHours(-1));
    leases.offer(List.of(first, second));

    run(35);

    assertThat(cache.leases().current()).isEqualTo(second);
  }

  @Test
  void leaseThatIsNoLongerOfferedEndsAtOnce() {
    leases.offer(List.of(second));

    assertThat(cache.leases()).isEqualTo(Leases.only(second));
  }
}
