package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.trust.CredentialLoader.Loaded;
import dev.proxychain.internal.table.RecentMap;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Credentials by URL. Each URL is loaded once, however many requests are waiting for it. */
final class CredentialCache {
  private static final int CAPACITY = 4096;
  private static final int MAX_LOADS = 1024;
  private static final int MAX_WAITERS_PER_LOAD = 256;
  // The fetcher has its own limit. This one is for a source that never answers.
  private static final int MAX_LOAD_SECONDS = 30;
  private static final int RENEW_IN_LAST_PART = 10;

  /** A credential, or with no {@code loaded} a failure. */
  private record Entry(
      CompletableFuture<Loaded> result,
      @Nullable Loaded loaded,
      long fromMillis,
      AtomicLong renewAtMillis,
      long untilMillis) {}

  private static final class Load {
    final CompletableFuture<Loaded> result = new CompletableFuture<>();
    int waiters;
  }

  private final Function<String, CompletableFuture<Loaded>> loader;
  private final Predicate<Loaded> stillTrusted;
  private final long failureLifetimeMillis;
  private final boolean renewsEarly;
  private final Clock clock;
  // Two tables, so that no flood of URLs pushes out those that have signed a call. Anyone can serve
  // a
  // copy of a good certificate.
  private final RecentMap<String, Entry> proven = new RecentMap<>(CAPACITY);
  private final RecentMap<String, Entry> unproven = new RecentMap<>(CAPACITY);
  private final Map<String, Load> loads = new HashMap<>();

  /**
   * Creates an empty cache.
   *
   * @param renewsEarly whether a use near the end of a credential's time loads it again, unawaited
   */
  CredentialCache(
      Function<String, CompletableFuture<Loaded>> loader,
      Predicate<Loaded> stillTrusted,
      Duration failureLifetime,
      boolean renewsEarly,
      Clock clock) {
    this.loader = loader;
    this.stillTrusted = stillTrusted;
    this.failureLifetimeMillis = failureLifetime.toMillis();
    this.renewsEarly = renewsEarly;
    this.clock = clock;
  }

  /** Returns the credential, or fails with a {@link Refusal}. */
  CompletableFuture<Loaded> get(String url) {
    Entry entry = cached(url);
    if (entry == null) {
      return load(url, false);
    }
    long now = clock.millis();
    long renewAt = entry.renewAtMillis().get();
    if (now >= renewAt
        && entry.renewAtMillis().compareAndSet(renewAt, now + failureLifetimeMillis)) {
      var unused = load(url, true);
    }
    return entry.result();
  }

  private @Nullable Entry cached(String url) {
    Entry good = current(proven.touch(url));
    return good != null ? good : current(unproven.get(url));
  }

  /** Notes that this URL's credential has verified a new request. */
  void keep(String url) {
    Entry entry = unproven.get(url);
    if (entry != null && entry.loaded() != null) {
      proven.put(url, entry);
      unproven.remove(url);
    }
  }

  /** Gives every URL another chance, since whom we trust has changed. */
  void forgetFailures() {
    unproven.clear();
  }

  private @Nullable Entry current(@Nullable Entry entry) {
    long now = clock.millis();
    return entry != null
            && entry.fromMillis() <= now
            && now < entry.untilMillis()
            && (entry.loaded() == null || stillTrusted.test(entry.loaded()))
        ? entry
        : null;
  }

  private CompletableFuture<Loaded> load(String url, boolean early) {
    var load = new Load();
    synchronized (loads) {
      Entry entry = cached(url);
      if (entry != null && !early) {
        return entry.result();
      }
      Load running = loads.get(url);
      if (running != null) {
        return ++running.waiters < MAX_WAITERS_PER_LOAD
            ? running.result
            : busy("Too many requests are waiting for this certificate");
      }
      if (loads.size() >= MAX_LOADS) {
        return busy("Too many certificates are being loaded");
      }
      loads.put(url, load);
    }
    var unused =
        loader
            .apply(url)
            .orTimeout(MAX_LOAD_SECONDS, TimeUnit.SECONDS)
            .whenComplete(
                (loaded, error) -> {
                  if (error == null) {
                    succeed(url, load.result, loaded);
                  } else {
                    fail(url, load.result, error);
                  }
                });
    return load.result;
  }

  private void succeed(String url, CompletableFuture<Loaded> result, Loaded loaded) {
    long now = clock.millis();
    long lifetime = loaded.lifetime().toMillis();
    long renewAt = renewsEarly ? now + lifetime - lifetime / RENEW_IN_LAST_PART : Long.MAX_VALUE;
    var entry = new Entry(result, loaded, now, new AtomicLong(renewAt), now + lifetime);
    synchronized (loads) {
      (current(proven.get(url)) != null ? proven : unproven).put(url, entry);
      loads.remove(url);
    }
    result.complete(loaded);
  }

  private void fail(String url, CompletableFuture<Loaded> result, Throwable error) {
    long now = clock.millis();
    Refusal refusal = Refusal.of(Kind.CERTIFICATE_UNAVAILABLE, "Cannot get " + url, error);
    synchronized (loads) {
      // An early renewal that fails leaves the credential its time.
      if (refusal.kind() != Kind.UNAVAILABLE && cached(url) == null) {
        var never = new AtomicLong(Long.MAX_VALUE);
        unproven.put(url, new Entry(result, null, now, never, now + failureLifetimeMillis));
      }
      loads.remove(url);
    }
    result.completeExceptionally(refusal);
  }

  private static CompletableFuture<Loaded> busy(String why) {
    return CompletableFuture.failedFuture(new Refusal(Kind.UNAVAILABLE, why));
  }
}
