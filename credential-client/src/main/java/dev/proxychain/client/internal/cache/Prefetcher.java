package dev.proxychain.client.internal.cache;

import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.digest.Lease;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Refreshes cached credentials before they are needed: a chain that will expire soon, the Digest
 * states of the next lease, and backup credentials once a server is back. It scans the cache at a
 * steady rate, which spreads the load on the server. One thread calls {@link #advance}.
 */
public final class Prefetcher {
  /** The most fetches in flight at once. */
  static final int MAX_FETCHES = 256;

  private static final Duration LONGEST_PASS = Duration.ofMinutes(30);
  // A chain is replaced with a third of its life left, so it lasts at least that long in an outage.
  private static final int HORIZONS_IN_A_LIFETIME = 3;
  // Leaves time to retry a failed fetch in a later pass.
  private static final int PASSES_IN_A_HORIZON = 4;

  private final CredentialCache cache;
  private final TieredAccounts accounts;
  private final LeaseRotation leases;
  private final BooleanSupplier connected;
  private final Clock clock;
  private final Semaphore room = new Semaphore(MAX_FETCHES);
  private final AtomicBoolean hurried = new AtomicBoolean();

  private volatile Duration horizon = Issuer.DEFAULT_LIFETIME.dividedBy(HORIZONS_IN_A_LIFETIME);
  private volatile boolean passIsClean;
  private Iterator<CachedAccount> pass = Collections.emptyIterator();
  private List<Lease> passLeases = List.of();
  private boolean atFullSpeed;
  private double visitsDue;
  private long lastMillis;

  public Prefetcher(
      CredentialCache cache,
      TieredAccounts accounts,
      LeaseRotation leases,
      BooleanSupplier connected,
      Clock clock) {
    this.cache = cache;
    this.accounts = accounts;
    this.leases = leases;
    this.connected = connected;
    this.clock = clock;
    this.lastMillis = clock.millis();
  }

  /** Learns from a server's grant how long chains live. */
  public void observe(Grant grant) {
    ChainCredential chain = grant.chain();
    long seconds = chain == null ? 0 : chain.terms().expiry() - clock.millis() / 1000;
    if (seconds > 0) {
      horizon =
          Duration.ofSeconds(Math.min(seconds, Integer.MAX_VALUE))
              .dividedBy(HORIZONS_IN_A_LIFETIME);
    }
  }

  /** Asks for one pass as fast as the server answers, to make up for an outage. */
  public void hurry() {
    hurried.set(true);
  }

  /** Visits the accounts that are due. It blocks while too many fetches are under way. */
  public void advance() {
    long now = clock.millis();
    long elapsed = Math.max(0, now - lastMillis);
    lastMillis = now;
    if (!connected.getAsBoolean()) {
      return;
    }
    if (hurried.getAndSet(false)) {
      startPass();
      atFullSpeed = true;
    } else if (!passLeases.containsAll(cache.leases().wanted())) {
      startPass();
    }
    double size = (double) (accounts.homeUsers() + accounts.roamingUsers());
    visitsDue = Math.min(size, visitsDue + size * (double) elapsed / (double) passMillis());
    try {
      while (pass.hasNext() && (atFullSpeed || visitsDue >= 1) && connected.getAsBoolean()) {
        visitsDue = Math.max(0, visitsDue - 1);
        visit(pass.next());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    if (!pass.hasNext() && room.availablePermits() == MAX_FETCHES) {
      if (passIsClean) {
        leases.loaded(passLeases);
      }
      atFullSpeed = false;
      startPass();
    }
  }

  private void startPass() {
    pass = accounts.all().iterator();
    passLeases = cache.leases().wanted();
    passIsClean = true;
  }

  private long passMillis() {
    long soonest = horizon.toMillis();
    Duration timeToLoad = leases.timeToLoad();
    if (timeToLoad != null) {
      soonest = Math.min(soonest, TimeUnit.MILLISECONDS.convert(timeToLoad));
    }
    return Math.max(1, Math.min(LONGEST_PASS.toMillis(), soonest / PASSES_IN_A_HORIZON));
  }

  private boolean isDue(CachedAccount account) {
    boolean lacking = cache.inspect(account, horizon);
    return account.isBorrowed() || (lacking && cache.mode() == CredentialCache.Mode.PREFETCH);
  }

  private void visit(CachedAccount account) throws InterruptedException {
    if (account.isRevoked() || !isDue(account)) {
      return;
    }
    room.acquire();
    var unused =
        cache
            .fetch(account.accountId(), horizon)
            // It may have joined a fetch in flight that asked for a shorter horizon.
            .thenCompose(
                fetched ->
                    isDue(fetched)
                        ? cache.fetch(fetched.accountId(), horizon)
                        : CompletableFuture.completedFuture(fetched))
            .whenComplete(
                (fetched, failure) -> {
                  if (fetched == null || fetched.isBorrowed()) {
                    passIsClean = false;
                  }
                  room.release();
                });
  }
}
