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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Credentials by URL. Each URL is loaded once, however many requests are waiting for it. */
public final class CredentialCache {
  private static final int CAPACITY = 4096;
  private static final int MAX_LOADS = 1024;
  private static final int MAX_WAITERS_PER_LOAD = 256;
  // The fetcher has its own limit. This one is for a source that never answers.
  private static final int MAX_LOAD_SECONDS = 30;

  private record Entry(CompletableFuture<Credential> result, long fromMillis, long untilMillis) {}

  private static final class Load {
    final CompletableFuture<Credential> result = new CompletableFuture<>();
    int waiters;
  }

  private final Function<String, CompletableFuture<Loaded>> loader;
  private final long lifetimeMillis;
  private final long failureLifetimeMillis;
  private final Clock clock;
  // Apart, so that no flood of URLs pushes out those that have signed a call. Anyone can serve a
  // copy of a good certificate.
  private final RecentMap<String, Entry> proven = new RecentMap<>(CAPACITY);
  private final RecentMap<String, Entry> unproven = new RecentMap<>(CAPACITY);
  private final Map<String, Load> loads = new HashMap<>();

  public CredentialCache(
      Function<String, CompletableFuture<Loaded>> loader,
      Duration lifetime,
      Duration failureLifetime,
      Clock clock) {
    this.loader = loader;
    this.lifetimeMillis = lifetime.toMillis();
    this.failureLifetimeMillis = failureLifetime.toMillis();
    this.clock = clock;
  }

  /** Returns the credential, or fails with a {@link Refusal}. */
  public CompletableFuture<Credential> get(String url) {
    Entry entry = cached(url);
    return entry != null ? entry.result() : load(url);
  }

  private @Nullable Entry cached(String url) {
    Entry good = current(proven.touch(url));
    return good != null ? good : current(unproven.get(url));
  }

  /** Notes that this URL's credential has verified a new request. */
  public void keep(String url) {
    Entry entry = unproven.get(url);
    if (entry != null && !entry.result().isCompletedExceptionally()) {
      proven.put(url, entry);
      unproven.remove(url);
    }
  }

  private @Nullable Entry current(@Nullable Entry entry) {
    long now = clock.millis();
    return entry != null && entry.fromMillis() <= now && now < entry.untilMillis() ? entry : null;
  }

  private CompletableFuture<Credential> load(String url) {
    var load = new Load();
    synchronized (loads) {
      Entry entry = cached(url);
      if (entry != null) {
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
            .whenComplete((loaded, error) -> finish(url, load.result, loaded, error));
    return load.result;
  }

  private void finish(
      String url, CompletableFuture<Credential> result, Loaded loaded, @Nullable Throwable error) {
    long now = clock.millis();
    Refusal refusal =
        error == null ? null : Refusal.of(Kind.CERTIFICATE_UNAVAILABLE, "Cannot get " + url, error);
    synchronized (loads) {
      if (refusal == null) {
        long crlMillis = TimeUnit.SECONDS.toMillis(loaded.until());
        unproven.put(url, new Entry(result, now, Math.min(now + lifetimeMillis, crlMillis)));
      } else if (refusal.kind() != Kind.UNAVAILABLE) {
        unproven.put(url, new Entry(result, now, now + failureLifetimeMillis));
      }
      loads.remove(url);
    }
    if (refusal == null) {
      result.complete(loaded.credential());
    } else {
      result.completeExceptionally(refusal);
    }
  }

  private static CompletableFuture<Credential> busy(String why) {
    return CompletableFuture.failedFuture(new Refusal(Kind.UNAVAILABLE, why));
  }
}
