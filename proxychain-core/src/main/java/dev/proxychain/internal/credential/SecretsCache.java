package dev.proxychain.internal.credential;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.internal.table.RecentMap;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The accounts that an application's store last returned. Unknown names are not kept, so that they
 * evict nobody and a new account works at once. Thread-safe.
 */
public final class SecretsCache {
  private static final int BYTES_PER_ACCOUNT = 768;
  private static final int CAPACITY = (int) Math.min(1 << 30, Heap.part(4) / BYTES_PER_ACCOUNT);
  // How long after a time-out the known users of that store do not wait for it.
  private static final Duration STALL = Duration.ofSeconds(10);

  /** One realm's store. Invalidating the realm replaces this, which disowns its entries. */
  private static final class StoreState {
    // Guarded by the cache.
    final Map<String, CompletableFuture<Optional<AccountSecrets>>> lookups = new HashMap<>();
    volatile @Nullable Long timedOutMillis;
  }

  private record Entry(AccountSecrets secrets, long readMillis, StoreState store) {}

  private final Function<String, CompletableFuture<Optional<AccountSecrets>>> stores;
  private final Duration refreshAfter;
  private final Duration keepFor;
  private final Clock clock;
  private final RecentMap<String, Entry> entries = new RecentMap<>(CAPACITY);
  private final Map<String, StoreState> byRealm = new ConcurrentHashMap<>();

  /**
   * @param stores looks up an account id, and never throws
   * @param keepFor zero to keep nothing
   */
  public SecretsCache(
      Function<String, CompletableFuture<Optional<AccountSecrets>>> stores,
      Duration refreshAfter,
      Duration keepFor,
      Clock clock) {
    this.stores = stores;
    this.refreshAfter = refreshAfter;
    this.keepFor = keepFor;
    this.clock = clock;
  }

  public CompletableFuture<Optional<AccountSecrets>> find(String accountId) {
    if (keepFor.isZero()) {
      return stores.apply(accountId);
    }
    StoreState store =
        byRealm.computeIfAbsent(AccountIds.realmOf(accountId), realm -> new StoreState());
    AccountSecrets fresh = kept(accountId, refreshAfter);
    if (fresh != null) {
      return CompletableFuture.completedFuture(Optional.of(fresh));
    }
    CompletableFuture<Optional<AccountSecrets>> lookup = lookUp(accountId, store);
    Long timedOut = store.timedOutMillis;
    AccountSecrets old =
        timedOut != null && isWithin(STALL, timedOut) ? kept(accountId, keepFor) : null;
    if (old != null) {
      return CompletableFuture.completedFuture(Optional.of(old));
    }
    return lookup.exceptionallyCompose(
        failure -> {
          AccountSecrets last = kept(accountId, keepFor);
          return last == null
              ? CompletableFuture.failedFuture(failure)
              : CompletableFuture.completedFuture(Optional.of(last));
        });
  }

  private @Nullable AccountSecrets kept(String accountId, Duration maxAge) {
    Entry entry = entries.touch(accountId);
    return entry != null
            && entry.store().equals(byRealm.get(AccountIds.realmOf(accountId)))
            && isWithin(maxAge, entry.readMillis())
        ? entry.secrets()
        : null;
  }

  // A clock that is set back must not keep an old password alive.
  private boolean isWithin(Duration limit, long sinceMillis) {
    return Duration.ofMillis(clock.millis() - sinceMillis).abs().compareTo(limit) < 0;
  }

  /** One look-up serves everyone who asks while it is under way. */
  private CompletableFuture<Optional<AccountSecrets>> lookUp(String accountId, StoreState store) {
    var lookup = new CompletableFuture<Optional<AccountSecrets>>();
    synchronized (this) {
      var underWay = store.lookups.putIfAbsent(accountId, lookup);
      if (underWay != null) {
        return underWay;
      }
    }
    long startMillis = clock.millis();
    var unused =
        stores
            .apply(accountId)
            .whenComplete(
                (found, failure) -> {
                  if (failure == null) {
                    store.timedOutMillis = null;
                  } else if (Causes.unwrap(failure) instanceof TimeoutException) {
                    store.timedOutMillis = clock.millis();
                  }
                  synchronized (this) {
                    // What was read before an invalidation is not kept.
                    if (store.lookups.remove(accountId, lookup) && failure == null) {
                      found.ifPresentOrElse(
                          secrets -> entries.put(accountId, new Entry(secrets, startMillis, store)),
                          () -> entries.remove(accountId));
                    }
                  }
                  if (failure == null) {
                    lookup.complete(found);
                  } else {
                    lookup.completeExceptionally(failure);
                  }
                });
    return lookup;
  }

  public synchronized void invalidate(String accountId) {
    StoreState store = byRealm.get(AccountIds.realmOf(accountId));
    if (store != null) {
      store.lookups.remove(accountId);
    }
    entries.remove(accountId);
  }

  /** Takes a realm as {@link AccountIds#realmOf} gives it. */
  public synchronized void invalidateRealm(String realm) {
    StoreState store = byRealm.remove(realm);
    if (store != null) {
      store.lookups.clear();
    }
  }

  public synchronized void invalidateAll() {
    byRealm.keySet().forEach(this::invalidateRealm);
    entries.clear();
  }
}
