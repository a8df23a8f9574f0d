package dev.proxychain.proxy.locate;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.table.RecentMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether an {@link Owner} still has its account. Bindings and tokens are checked each time
 * that they are used, so it does not matter whether a change came before a restart or in an outage.
 * Thread-safe.
 */
public final class Owners {
  /** What has become of an owner. */
  public enum Status {
    /** It has its account; or no server answers, and nothing was heard to the contrary. */
    CURRENT,
    /** Its account has changed, and no server answers to say how. */
    DOUBTFUL,
    ENDED
  }

  private static final int MAX_CHANGED = 200_000;
  // A call must not wait until a silent server is given up on.
  private static final long LOOK_UP_MILLIS = 1000;
  private static final CompletableFuture<Status> CURRENT = completedFuture(Status.CURRENT);

  private final RecentMap<String, Boolean> changed = new RecentMap<>(MAX_CHANGED);
  private final @Nullable CredentialCache cache;
  private final Realms realms;

  /** With no authenticator there are no accounts, and every owner is current. */
  public Owners(@Nullable Authenticator authenticator, Realms realms) {
    this.cache = authenticator == null ? null : Internals.get().sourceOf(authenticator).cache();
    this.realms = realms;
    if (cache != null) {
      cache.onRevocation(account -> changed.put(account, true));
    }
  }

  /** Tells the listener, which must not block, the id of each account that changes. */
  public void onChange(Consumer<String> listener) {
    if (cache != null) {
      cache.onRevocation(listener);
    }
  }

  /** Is complete on return unless the account must be fetched, and never fails. */
  public CompletableFuture<Status> check(Owner owner) {
    if (cache == null || owner.account().isEmpty()) {
      return CURRENT;
    }
    CachedAccount cached = cache.peek(owner.account());
    if (cached != null && !cached.isRevoked()) {
      return holds(owner, cached) ? CURRENT : completedFuture(Status.ENDED);
    }
    return cache
        .fetch(owner.account())
        .handle(
            (fetched, failure) -> {
              if (fetched == null || fetched.isRevoked()) {
                return hasChanged(owner) ? Status.DOUBTFUL : Status.CURRENT;
              }
              return holds(owner, fetched) ? Status.CURRENT : Status.ENDED;
            });
  }

  /** Returns whether there is a sign that the owner is not current. It asks no server. */
  public boolean isSuspect(Owner owner) {
    if (cache == null || owner.account().isEmpty()) {
      return false;
    }
    CachedAccount cached = cache.peek(owner.account());
    return cached == null ? hasChanged(owner) : !holds(owner, cached);
  }

  /** Returns an account's aliases, or null if it is not cached. */
  public @Nullable List<String> aliasesOf(String accountId) {
    CachedAccount cached = cache == null ? null : cache.peek(accountId);
    return cached == null ? null : cached.profile().aliases();
  }

  /**
   * Tells whether there is such an account, even a disabled one. It never fails.
   *
   * @param mayFetch false for a stranger's request, which must cause no query
   * @param ifUnknown the answer if no server gives one in time
   */
  public CompletableFuture<Boolean> isTaken(String accountId, boolean mayFetch, boolean ifUnknown) {
    if (cache == null) {
      return completedFuture(false);
    }
    CachedAccount cached = cache.peek(accountId);
    boolean guess = ifUnknown || changed.get(accountId) != null;
    if (cached != null || !mayFetch) {
      return completedFuture(cached == null ? guess : cached.isTaken());
    }
    return cache
        .fetch(accountId)
        .handle((fetched, failure) -> fetched == null ? guess : fetched.isTaken())
        .completeOnTimeout(guess, LOOK_UP_MILLIS, TimeUnit.MILLISECONDS);
  }

  private boolean holds(Owner owner, CachedAccount account) {
    boolean sameHands =
        owner.epoch() == Owner.UNKNOWN_EPOCH
            ? !hasChanged(owner)
            : owner.epoch() == Revisions.epochOf(account.revision());
    return account.exists() && sameHands && (owner.alias().isEmpty() || hasAlias(owner, account));
  }

  private boolean hasAlias(Owner owner, CachedAccount account) {
    try {
      return realms.owns(account.accountId(), account.profile(), SipUri.parse(owner.alias()));
    } catch (MalformedException e) {
      return false;
    }
  }

  private boolean hasChanged(Owner owner) {
    return changed.get(owner.account()) != null;
  }

  /** Tells whether there is such an account, and enabled. It fails if no server answers. */
  public CompletableFuture<Boolean> exists(String accountId) {
    return cache == null
        ? completedFuture(true)
        : cache.fetch(accountId).thenApply(CachedAccount::exists);
  }

  /**
   * Returns whether it is known without asking that there is such an account, even a disabled one.
   */
  public boolean isKnown(String accountId) {
    CachedAccount cached = cache == null ? null : cache.peek(accountId);
    return cached != null ? cached.isTaken() : realms.directory().trunk(accountId) != null;
  }
}
