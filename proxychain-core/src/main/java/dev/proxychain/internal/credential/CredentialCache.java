package dev.proxychain.internal.credential;

import dev.proxychain.internal.digest.Lease;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The credentials that a proxy holds, and the rules for fetching and replacing them. Thread-safe,
 * and never blocks on an issuer.
 */
public final class CredentialCache {
  /** The most users being fetched at once. */
  public static final int MAX_FETCHES = 10_000;

  /** When credentials are fetched. */
  public enum Mode {
    /** When a request needs them, and also before they run out. */
    PREFETCH,
    /** Only when a request needs them. */
    ON_DEMAND,
    /** For every request, as ordinary Digest asks its database. Only chains are kept. */
    EVERY_REQUEST
  }

  private static final class Flight {
    final CompletableFuture<CachedAccount> result = new CompletableFuture<>();
    // The reply may have been read before the change that a revocation announced.
    boolean overtaken;
    Duration horizon = Duration.ZERO;
  }

  private final Fetcher fetcher;
  private final AccountTable table;
  private final Mode mode;
  private final Clock clock;
  private final SecureRandom random;

  // Its monitor also orders writes to the table, so that no grant can undo a revocation.
  private final Map<String, Flight> flights = new HashMap<>();

  private final AtomicInteger generation = new AtomicInteger();

  private final LongAdder waits = new LongAdder();
  private final List<Consumer<String>> revocationListeners = new CopyOnWriteArrayList<>();
  private volatile Demand demand = Demand.NONE;
  private volatile Leases leases = Leases.NONE;

  public CredentialCache(
      Fetcher fetcher, AccountTable table, Mode mode, Clock clock, SecureRandom random) {
    this.fetcher = fetcher;
    this.table = table;
    this.mode = mode;
    this.clock = clock;
    this.random = random;
  }

  public Mode mode() {
    return mode;
  }

  public Demand demand() {
    return demand;
  }

  /** Makes every later fetch ask for these kinds of credential too. */
  public synchronized void require(Demand more) {
    demand = demand.and(more);
  }

  public Leases leases() {
    return leases;
  }

  public void useLeases(Leases leases) {
    this.leases = leases;
  }

  /** Counts a request that has to wait for a fetch. */
  public void countWait() {
    waits.increment();
  }

  public long waits() {
    return waits.sum();
  }

  public @Nullable CachedAccount find(String accountId) {
    return table.get(accountId);
  }

  /** Like {@link #find}, and does not count as a use. */
  public @Nullable CachedAccount peek(String accountId) {
    return table.peek(accountId);
  }

  /**
   * Fetches what the user lacks, or only confirms the revision if that is nothing. One fetch serves
   * everyone who asks while it is under way.
   */
  public CompletableFuture<CachedAccount> fetch(String accountId) {
    return fetch(accountId, Duration.ZERO);
  }

  /** Like {@link #fetch(String)}, and replaces a chain that expires within the horizon. */
  public CompletableFuture<CachedAccount> fetch(String accountId, Duration horizon) {
    var flight = new Flight();
    flight.horizon = horizon;
    synchronized (flights) {
      Flight underWay = flights.get(accountId);
      if (underWay != null) {
        return underWay.result;
      }
      if (flights.size() >= MAX_FETCHES) {
        return CompletableFuture.failedFuture(
            new RejectedExecutionException("Too many credential fetches are under way"));
      }
      flights.put(accountId, flight);
    }
    CachedAccount cached = table.peek(accountId);
    var unused =
        ask(queryFor(accountId, cached, horizon))
            .whenComplete((grant, failure) -> land(accountId, flight, cached, grant, failure));
    return flight.result;
  }

  /** Fetches Digest states for one request alone, and keeps nothing. */
  public CompletableFuture<CachedAccount> fetchUncached(String accountId) {
    List<Lease> wanted = leases.wanted();
    return ask(Query.fresh(accountId, new Demand(false, null, demand.digest()), wanted))
        .thenApply(grant -> filled(new CachedAccount(grant), grant, Duration.ZERO));
  }

  private CompletableFuture<Grant> ask(Query query) {
    try {
      return fetcher
          .fetch(query)
          .thenApply(
              grant -> {
                if (!grant.accountId().equals(query.accountId())) {
                  throw new IllegalStateException("The issuer answered for another user");
                }
                return grant;
              });
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private Query queryFor(String accountId, @Nullable CachedAccount cached, Duration horizon) {
    List<Lease> wanted = mode == Mode.EVERY_REQUEST ? List.of() : leases.wanted();
    if (cached == null) {
      return Query.fresh(accountId, demand, wanted);
    }
    long now = clock.millis();
    Query.Held held = cached.held(demand, wanted, now + horizon.toMillis(), mode == Mode.PREFETCH);
    return new Query(accountId, demand, wanted, held, cached.use(now));
  }

  private void land(
      String accountId,
      Flight flight,
      @Nullable CachedAccount askedAbout,
      @Nullable Grant grant,
      @Nullable Throwable failure) {
    CachedAccount account = null;
    synchronized (flights) {
      flights.remove(accountId);
      if (grant != null && flight.overtaken) {
        // Its waiters see that it is revoked, and fetch again.
        account = new CachedAccount(grant);
        account.revoke();
      } else if (grant != null) {
        account = store(grant, askedAbout, flight.horizon);
      }
    }
    if (account != null) {
      flight.result.complete(account);
    } else {
      flight.result.completeExceptionally(
          failure != null ? failure : new IllegalStateException("The issuer gave no grant"));
    }
  }

  /**
   * Stores a grant that no request asked for, as in a preload. The caller must {@link #revoke} the
   * user after this if the account has changed since the grant was made.
   */
  public CachedAccount load(Grant grant) {
    synchronized (flights) {
      return store(grant, null, Duration.ZERO);
    }
  }

  private CachedAccount store(Grant grant, @Nullable CachedAccount askedAbout, Duration horizon) {
    CachedAccount cached = table.peek(grant.accountId());
    // The grant leaves out what was held, so an account evicted meanwhile must come back.
    CachedAccount base = cached != null ? cached : askedAbout;
    if (base != null && base.revision() != grant.revision()) {
      base.revoke();
    }
    boolean wasHome = base != null && base.isHome();
    CachedAccount account =
        filled(base == null || base.isRevoked() ? new CachedAccount(grant) : base, grant, horizon);
    if (cached == null || cached.isRevoked() || account.isHome() != wasHome) {
      table.put(account);
    }
    return account;
  }

  private CachedAccount filled(CachedAccount account, Grant grant, Duration horizon) {
    long now = clock.millis();
    account.add(grant, leases.all(), random::nextLong, now, now + horizon.toMillis());
    return account;
  }

  /** Returns whether a failed login may ask if the account has changed: once a minute per user. */
  public boolean mayRecheck(CachedAccount account) {
    return account.takeRecheck(clock.millis());
  }

  /**
   * Starts to fetch a replacement if the user's chain runs low. A failure waits for the next use.
   */
  public void prefetchIfLow(CachedAccount account) {
    if (mode == Mode.PREFETCH && account.runsLow()) {
      var unused = fetch(account.accountId());
    }
  }

  /**
   * Frees what the account no longer needs, and returns whether it lacks something: a chain that
   * outlasts the horizon, or the states of a wanted lease.
   */
  public boolean inspect(CachedAccount account, Duration horizon) {
    long now = clock.millis();
    Leases held = leases;
    account.tidy(held.all(), now);
    Query.Held has = account.held(demand, held.wanted(), now + horizon.toMillis(), true);
    return !has.chain() || !has.version1() || !has.states();
  }

  /**
   * Tells the listener, which must not block, each name before it is {@linkplain #revoke revoked}.
   */
  public void onRevocation(Consumer<String> listener) {
    revocationListeners.add(listener);
  }

  /** Forgets a user whose account was added, changed or removed. */
  public void revoke(String accountId) {
    revocationListeners.forEach(listener -> listener.accept(accountId));
    synchronized (flights) {
      Flight underWay = flights.get(accountId);
      if (underWay != null) {
        underWay.overtaken = true;
      }
      CachedAccount cached = table.peek(accountId);
      if (cached != null) {
        cached.revoke();
        table.remove(accountId);
      }
    }
  }

  /** Discards the replies to the fetches under way, whose waiters then ask again. */
  public void distrustFetches() {
    synchronized (flights) {
      flights.values().forEach(flight -> flight.overtaken = true);
    }
  }

  /** Forgets every user. */
  public void revokeAll() {
    synchronized (flights) {
      distrustFetches();
      table.clear();
      generation.incrementAndGet();
    }
  }

  /** Returns a number that {@link #revokeAll} changes, for whoever still holds an account. */
  public int generation() {
    return generation.get();
  }
}
