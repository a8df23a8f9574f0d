package dev.proxychain.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.client.internal.backup.BackupSource;
import dev.proxychain.client.internal.bundle.WatchedBundle;
import dev.proxychain.client.internal.cache.DirectoryReplica;
import dev.proxychain.client.internal.cache.HomeUsers;
import dev.proxychain.client.internal.cache.LeaseRotation;
import dev.proxychain.client.internal.cache.Prefetcher;
import dev.proxychain.client.internal.cache.TieredAccounts;
import dev.proxychain.client.internal.connection.Dialer;
import dev.proxychain.client.internal.connection.Link;
import dev.proxychain.client.internal.connection.OpenQueries;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.support.SupportDesk;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The {@link CredentialClient}: it joins the connection, the cache and the backup file. */
final class RemoteSource implements CredentialClient, CredentialSupply, Link.Listener {
  private static final Duration FILE_CHECK_PAUSE = Duration.ofSeconds(1);
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration PREFETCH_PAUSE = Duration.ofMillis(250);

  private final Threads threads;
  private final Clock clock;
  private final WatchedBundle bundle;
  private final @Nullable BackupSource backup;
  private final TieredAccounts accounts;
  private final CredentialCache cache;
  private final Link link;
  private final LeaseRotation leases;
  private final Prefetcher prefetcher;
  private final HomeUsers homeUsers;
  private final QuestionHandler questionHandler;
  private final DirectoryReplica replica = new DirectoryReplica();
  private final AtomicBoolean closed = new AtomicBoolean();

  // Only the event loop uses it.
  private long cursor;

  private RemoteSource(Settings settings, Threads threads) throws IOException {
    this.threads = threads;
    this.clock = settings.clock();
    this.bundle = new WatchedBundle(settings.bundle(), clock);
    this.backup =
        settings.backup() == null
            ? null
            : new BackupSource(settings.backup(), bundle.current().secret(), threads.disk, clock);
    this.cursor = backup == null ? Wire.NO_CURSOR : backup.cursor();
    this.accounts = new TieredAccounts(settings.roamingCapacity());
    this.cache =
        new CredentialCache(this::fetch, accounts, settings.mode(), clock, new SecureRandom());
    var dialer = new Dialer(threads.loop, threads.chores, bundle::tls);
    this.link = new Link(settings.servers(), dialer, settings.timeout(), threads.loop, this);
    this.leases = new LeaseRotation(cache::useLeases, clock);
    this.prefetcher = new Prefetcher(cache, accounts, leases, link::isUp, clock);
    this.homeUsers = new HomeUsers(cache, link, prefetcher::observe, threads.callbacks);
    this.questionHandler = new QuestionHandler(cache);
  }

  static CredentialClient start(Settings settings) throws IOException {
    var threads = new Threads();
    try {
      var source = new RemoteSource(settings, threads);
      threads.loop.execute(source.link::dial);
      Threads.repeat(threads.loop, TICK, source::tick);
      Threads.repeat(threads.chores, PREFETCH_PAUSE, source.prefetcher::advance);
      Threads.repeat(threads.chores, FILE_CHECK_PAUSE, source::checkFiles);
      return source;
    } catch (IOException | RuntimeException e) {
      threads.close();
      throw e;
    }
  }

  private void tick() {
    link.tick();
    homeUsers.tick();
    updateLeases();
  }

  private void updateLeases() {
    leases.update(backup == null ? null : backup.lease(), link.isDown());
    if (backup != null && link.isDown()) {
      replica.borrow(backup, threads.loop);
    }
  }

  private void checkFiles() {
    bundle.check();
    if (backup != null) {
      backup.check();
    }
  }

  private CompletableFuture<Grant> fetch(Query query) {
    if (!AccountIds.fits(query.accountId())) {
      return completedFuture(Grant.noAccount(query.accountId()));
    }
    CompletableFuture<Grant> live = link.fetch(query).thenApply(this::observed);
    BackupSource fallback = backup;
    return fallback == null
        ? live
        : live.exceptionallyCompose(
            failure ->
                fallback.fetch(query.accountId(), accounts.peek(query.accountId()), failure));
  }

  private Grant observed(Grant grant) {
    if (link.speaksFirstVersion() && !AccountIds.isInDefaultRealm(grant.accountId())) {
      throw new CompletionException(
          new IOException("The credential server knows only one realm. Upgrade it."));
    }
    prefetcher.observe(grant);
    return grant;
  }

  @Override
  public ToServer.Greeting greeting(int version) {
    if (version == Wire.FIRST_VERSION) {
      replica.fallBehind();
    }
    return new ToServer.Greeting(version, cursor, replica.isCurrent());
  }

  @Override
  public void onMessage(ToProxy message) {
    if (message instanceof ToProxy.Revoked revoked) {
      applyChanges(revoked.cursor(), revoked.changes());
    } else if (message instanceof ToProxy.RevokedAll all) {
      cursor = all.cursor();
      if (backup != null) {
        backup.revokeAll(cursor);
      }
      forgetAll();
    } else if (message instanceof ToProxy.ManyAdded added) {
      applyChanges(added.cursor(), List.of());
      cache.distrustFetches();
      accounts.forgetUnknown();
      homeUsers.startOver();
    } else if (message instanceof ToProxy.LeaseOffer offer) {
      leases.offer(offer.leases());
    } else if (message instanceof ToProxy.Ready ready) {
      applyChanges(ready.cursor(), List.of());
      prefetcher.hurry();
    } else if (message instanceof ToProxy.Preloaded batch) {
      homeUsers.onBatch(batch);
    } else if (message instanceof ToProxy.PreloadEnd end) {
      homeUsers.onEnd(end);
    } else if (message instanceof ToProxy.DirectoryStart) {
      replica.start();
    } else if (message instanceof ToProxy.DirectoryPage page) {
      replica.addPage(page.entries());
    } else if (message instanceof ToProxy.DirectoryChanges changes) {
      replica.change(changes.entries());
    } else if (message instanceof ToProxy.Inquiry inquiry) {
      answer(inquiry);
    } else if (message instanceof ToProxy.Refusal refusal
        && refusal.reason() == ToProxy.Reason.REVOKED) {
      if (backup != null) {
        backup.revokeProxy();
      }
      leases.offer(List.of());
      replica.clear();
      forgetAll();
    }
  }

  private void answer(ToProxy.Inquiry inquiry) {
    var unused =
        questionHandler
            .answer(inquiry.question())
            .thenAcceptAsync(
                answer -> link.send(new ToServer.Report(inquiry.id(), answer)), threads.loop);
  }

  // Revoke in the backup first, or a request could reload from it what the cache has just dropped.
  private void applyChanges(long upTo, List<ToProxy.Change> changes) {
    cursor = upTo;
    if (backup != null) {
      backup.revoke(upTo, changes.stream().map(ToProxy.Change::accountId).toList());
    }
    for (ToProxy.Change change : changes) {
      cache.revoke(change.accountId());
      homeUsers.onChange(change);
    }
  }

  private void forgetAll() {
    cache.revokeAll();
    homeUsers.startOver();
  }

  @Override
  public String explain(String failure) {
    return clock.instant().isAfter(bundle.expiry())
        ? failure + ", and the bundle's certificate expired at " + bundle.expiry()
        : failure;
  }

  @Override
  public void onStateChange() {
    updateLeases();
    homeUsers.onLinkChange();
  }

  @Override
  public void awaitReady(Duration limit) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!statistics().ready()) {
      if (closed.get()
          || link.isRevoked()
          || Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
        throw link.failure();
      }
      Thread.sleep(10);
    }
    // The leases change in the same task of the event loop as the link's state; let that end.
    threads.loop.submit(() -> {}).await();
  }

  @Override
  public CompletableFuture<Long> preload(Consumer<PreloadProgress> progress) {
    if (cache.mode() == CredentialCache.Mode.EVERY_REQUEST) {
      throw new IllegalStateException("EVERY_REQUEST always asks a server, so it cannot preload");
    }
    if (cache.demand().equals(Demand.NONE)) {
      throw new IllegalStateException(
          "Build the Authenticator first: its schemes decide what is preloaded");
    }
    var result = new CompletableFuture<Long>();
    HomeUsers.ProgressListener listener =
        (loaded, total) -> progress.accept(new PreloadProgress(loaded, total));
    try {
      threads.loop.execute(() -> homeUsers.preload(listener, result));
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(link.failure());
    }
    return result;
  }

  @Override
  public SecretKey deriveKey(String label) {
    // The prefix keeps an application from asking for the backup file's key.
    return new SecretKeySpec(bundle.current().deriveKey("application " + label), "HmacSHA256");
  }

  @Override
  public ClientStatistics statistics() {
    OpenQueries queries = link.queries();
    return new StatisticsSnapshot(
        link.isUp(),
        link.isDown()
            && !closed.get()
            && backup != null
            && backup.lease() != null
            && replica.isLoaded(),
        accounts.hits(),
        accounts.misses(),
        cache.waits(),
        queries.answered(),
        queries.answerTime(),
        queries.failed(),
        backup == null ? 0 : backup.served(),
        accounts.homeUsers(),
        accounts.roamingUsers(),
        () -> accounts.credentialsLeft(clock.millis()),
        bundle.expiry());
  }

  @Override
  public CredentialCache cache() {
    return cache;
  }

  @Override
  public Directory directory() {
    return replica.directory();
  }

  @Override
  public void answerWith(Registration.Keeper keeper) {
    questionHandler.use(keeper);
  }

  @Override
  public void answerWith(SupportDesk desk) {
    questionHandler.use(desk);
  }

  @Override
  public String realm() {
    return bundle.current().realm();
  }

  @Override
  public String proxyName() {
    return bundle.current().proxyName();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    threads.loop.execute(link::close);
    threads.close();
    if (backup != null) {
      backup.close();
    }
    // No revocation is heard from now on, so nothing may be trusted.
    cache.revokeAll();
    replica.directory().replaceWith(new Directory());
  }
}
