package dev.proxychain.client.internal.cache;

import dev.proxychain.client.internal.connection.Link;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the proxy's home users, and loads again those that change. Only the event loop uses it. */
public final class HomeUsers {
  /** The most changed users that are tracked by name. After more, all are loaded again. */
  static final int MAX_CHANGES = 100_000;

  private static final Logger LOG = LoggerFactory.getLogger(HomeUsers.class);
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);
  private static final Duration STALL_LIMIT = Duration.ofSeconds(60);
  private static final int MAX_RELOADS = 256;
  private static final int MAX_INTERRUPTIONS = 3;

  private enum State {
    NOT_WANTED,
    DUE,
    STREAMING,
    FAILED,
    LOADED
  }

  /** Hears how many home users have been loaded, out of how many. */
  @FunctionalInterface
  public interface ProgressListener {
    void onProgress(long loaded, long total);
  }

  private record Caller(ProgressListener progress, CompletableFuture<Long> result) {}

  private final CredentialCache cache;
  private final Link link;
  private final Consumer<Grant> observer;
  private final Executor callbacks;
  private final List<Caller> callers = new ArrayList<>();
  // The stream may have read these before they changed, so its grants for them are dropped.
  private final Set<String> changedInStream = new HashSet<>();
  private final Set<String> toReload = new LinkedHashSet<>();
  private final Map<String, CompletableFuture<CachedAccount>> reloading = new HashMap<>();

  private State state = State.NOT_WANTED;
  private long sinceNanos;
  private int streamId;
  private long loaded;
  private int interruptions;

  public HomeUsers(CredentialCache cache, Link link, Consumer<Grant> observer, Executor callbacks) {
    this.cache = cache;
    this.link = link;
    this.observer = observer;
    this.callbacks = callbacks;
  }

  public void preload(ProgressListener progress, CompletableFuture<Long> result) {
    callers.add(new Caller(progress, result));
    enter(State.DUE);
    onLinkChange();
    tick();
  }

  /** Loads all of them again, if they were ever asked for. */
  public void startOver() {
    if (state != State.NOT_WANTED) {
      enter(State.DUE);
    }
  }

  public void onLinkChange() {
    // A connection that always comes back at once never counts as down, and callers would wait on.
    if (state == State.STREAMING && ++interruptions == MAX_INTERRUPTIONS) {
      fail("The connection has dropped " + MAX_INTERRUPTIONS + " times during the preload");
    } else if (state == State.STREAMING || state == State.FAILED) {
      enter(State.DUE);
    }
    if (link.isDown()) {
      finish(result -> result.completeExceptionally(link.failure()));
    }
  }

  public void onChange(ToProxy.Change change) {
    if (state == State.STREAMING) {
      changedInStream.add(change.accountId());
    }
    if (change.home() && (state == State.STREAMING || state == State.LOADED)) {
      toReload.add(change.accountId());
    }
    if (Math.max(changedInStream.size(), toReload.size()) > MAX_CHANGES) {
      startOver();
    }
  }

  public void onBatch(ToProxy.Preloaded batch) {
    if (state != State.STREAMING || batch.id() != streamId) {
      return;
    }
    for (Grant grant : batch.grants()) {
      if (!changedInStream.contains(grant.accountId())) {
        cache.load(grant.atHome());
      }
    }
    batch.grants().stream().findFirst().ifPresent(observer);
    link.send(new ToServer.PreloadAck(streamId, batch.grants().size()));
    sinceNanos = System.nanoTime();
    loaded += batch.grants().size();
    long soFar = loaded;
    callers.forEach(
        caller -> callbacks.execute(() -> caller.progress().onProgress(soFar, batch.total())));
  }

  public void onEnd(ToProxy.PreloadEnd end) {
    if (state != State.STREAMING || end.id() != streamId) {
      return;
    }
    if (end.complete()) {
      long count = loaded;
      LOG.info("Preloaded {} home users", count);
      enter(State.LOADED);
      finish(result -> result.complete(count));
    } else {
      fail("The credential server could not finish the preload; its log has the cause");
    }
  }

  public void tick() {
    if (!link.isUp()) {
      return;
    }
    long waited = System.nanoTime() - sinceNanos;
    if (state == State.DUE || (state == State.FAILED && waited > RETRY_PAUSE.toNanos())) {
      stream();
    } else if (state == State.STREAMING && waited > STALL_LIMIT.toNanos()) {
      fail("The preload has stalled for " + STALL_LIMIT.toSeconds() + " s");
    }
    reload();
  }

  private void stream() {
    enter(State.STREAMING);
    toReload.clear();
    loaded = 0;
    List<Integer> leaseIds = cache.leases().wanted().stream().map(Lease::id).toList();
    link.send(new ToServer.Preload(++streamId, cache.demand(), leaseIds));
  }

  private void reload() {
    for (var all = reloading.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<String, CompletableFuture<CachedAccount>> reload = all.next();
      CompletableFuture<CachedAccount> fetch = reload.getValue();
      if (fetch.isDone()) {
        if (fetch.isCompletedExceptionally() || fetch.join().isRevoked()) {
          toReload.add(reload.getKey());
        }
        all.remove();
      }
    }
    for (var names = toReload.iterator(); names.hasNext() && reloading.size() < MAX_RELOADS; ) {
      String accountId = names.next();
      names.remove();
      reloading.put(accountId, cache.fetch(accountId));
    }
  }

  private void fail(String cause) {
    LOG.warn("{}. It will be tried again.", cause);
    enter(State.FAILED);
    finish(result -> result.completeExceptionally(new IOException(cause)));
  }

  private void enter(State next) {
    state = next;
    sinceNanos = System.nanoTime();
    changedInStream.clear();
  }

  private void finish(Consumer<CompletableFuture<Long>> outcome) {
    callers.forEach(caller -> callbacks.execute(() -> outcome.accept(caller.result())));
    callers.clear();
    interruptions = 0;
  }
}
