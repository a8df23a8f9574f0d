package dev.proxychain.client.internal.backup;

import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.sip.AccountIds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves unrevoked credentials from the backup file while no server answers. Thread-safe. */
public final class BackupSource implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BackupSource.class);
  private static final String REMEDY = "make a new one with: backup ID --out FILE";

  private final WatchedFile watched;
  private final ProxySecret secret;
  private final Executor disk;
  private final Clock clock;
  private final Revocations revocations;
  private final Semaphore room = new Semaphore(Wire.MAX_OPEN_QUERIES);
  private final AtomicBoolean savePending = new AtomicBoolean();
  private final AtomicLong served = new AtomicLong();

  private volatile BackupFile file;
  // These suppress repeated log lines. check() uses the first, and the disk thread the others.
  private @Nullable String warning;
  private boolean cannotSave;
  private boolean cannotRead;

  /**
   * @param disk has one thread, which may block
   */
  public BackupSource(Path path, ProxySecret secret, Executor disk, Clock clock)
      throws IOException {
    this.watched = new WatchedFile(path);
    this.secret = secret;
    this.disk = disk;
    this.clock = clock;
    this.revocations =
        new Revocations(path.resolveSibling(path.getFileName() + ".revoked"), secret);
    this.file = BackupFile.open(path, secret);
    if (revocations.covers(file.terms())) {
      revocations.adopt(file.terms());
    }
    revocations.skipToFloor();
    try {
      revocations.save();
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Returns the change log position up to which revocations are known. */
  public long cursor() {
    return revocations.cursor();
  }

  /** Returns the file's lease, or null if the file is void or has expired. */
  public @Nullable Lease lease() {
    BackupTerms terms = usableTerms();
    return terms == null ? null : terms.lease();
  }

  /** Returns null if the file is void or has expired. */
  public @Nullable BackupTerms usableTerms() {
    BackupTerms terms = file.terms();
    return revocations.covers(terms) && !hasExpired(terms) ? terms : null;
  }

  /** Reads the file's directory, less what has been revoked, without blocking. It never fails. */
  public CompletableFuture<Directory> directory() {
    return CompletableFuture.supplyAsync(this::readDirectory, disk);
  }

  private Directory readDirectory() {
    var directory = new Directory();
    BackupFile source = file;
    try {
      if (lease() != null) {
        source.readDirectory(entry -> unrevoked(entry, source.terms()).ifPresent(directory::apply));
      }
    } catch (IOException e) {
      LOG.error("The realms and numbers in the backup file cannot be read: {}", e.getMessage());
    }
    return directory;
  }

  private Optional<DirectoryEntry> unrevoked(DirectoryEntry entry, BackupTerms terms) {
    if (entry instanceof DirectoryEntry.Realm realm) {
      RealmSettings was = realm.settings();
      // A realm that has changed since may have dropped callers, so none is kept. Its own users can
      // still log in.
      return Optional.of(
          revocations.allows(terms, AccountIds.ofSettings(was.name()))
              ? entry
              : new DirectoryEntry.Realm(was.withCallers(List.of())));
    }
    String accountId =
        entry instanceof DirectoryEntry.Numbers numbers
            ? numbers.accountId()
            : entry instanceof DirectoryEntry.Trunk trunk ? trunk.accountId() : "";
    return Optional.of(entry).filter(any -> revocations.allows(terms, accountId));
  }

  private boolean hasExpired(BackupTerms terms) {
    return terms.lease().expiredAt(clock.millis() / 1000);
  }

  public long served() {
    return served.get();
  }

  /**
   * Reads a user's grant without blocking the caller.
   *
   * @param cached what the proxy holds for the user
   * @param outage the failure to return if the file has nothing better. A user who is not in the
   *     file may have been added since, so is never reported as unknown.
   */
  public CompletableFuture<Grant> fetch(
      String accountId, @Nullable CachedAccount cached, Throwable outage) {
    if (lease() == null || !room.tryAcquire()) {
      return CompletableFuture.failedFuture(outage);
    }
    return CompletableFuture.supplyAsync(() -> read(accountId, cached), disk)
        .whenComplete((grant, failure) -> room.release())
        .thenCompose(
            grant ->
                grant
                    .map(CompletableFuture::completedFuture)
                    .orElseGet(() -> CompletableFuture.failedFuture(outage)));
  }

  private Optional<Grant> read(String accountId, @Nullable CachedAccount cached) {
    BackupFile source = file;
    try {
      Grant grant = revocations.allows(source.terms(), accountId) ? source.find(accountId) : null;
      if (grant == null || (cached != null && !improves(cached, grant, source.terms()))) {
        return Optional.empty();
      }
      served.incrementAndGet();
      return Optional.of(grant);
    } catch (IOException e) {
      if (!cannotRead) {
        LOG.error("Backup credentials cannot be read: {}", e.getMessage());
      }
      cannotRead = true;
      return Optional.empty();
    }
  }

  private boolean improves(CachedAccount cached, Grant grant, BackupTerms terms) {
    return cached.revision() == grant.revision()
        ? cached.gainsFrom(grant, terms.lease(), clock.millis())
        : terms.cursor() > revocations.cursor();
  }

  /** Takes effect at once, and is saved soon after. */
  public void revoke(long cursor, List<String> accountIds) {
    revocations.add(cursor, accountIds);
    saveSoon();
  }

  public void revokeAll(long cursor) {
    // A log that went back was restored. A file with the lost changes may still be on its way
    // here, and its cursor would pass for a newer one.
    boolean restored = cursor < revocations.cursor();
    voidFiles(cursor, restored ? clock.millis() : 0);
  }

  public void revokeProxy() {
    voidFiles(revocations.cursor(), clock.millis());
  }

  private void voidFiles(long cursor, long madeUntilMillis) {
    revocations.voidFiles(cursor, Math.max(file.terms().created().toEpochMilli(), madeUntilMillis));
    saveSoon();
  }

  private void saveSoon() {
    if (!savePending.getAndSet(true)) {
      disk.execute(this::save);
    }
  }

  private void save() {
    savePending.set(false);
    try {
      revocations.save();
      cannotSave = false;
    } catch (IOException e) {
      if (!cannotSave) {
        LOG.error("{}. Until then, a restart in an outage would forget some.", e.getMessage());
      }
      cannotSave = true;
    }
  }

  /** Picks up a new file, and warns of a useless one. It blocks; call it from one thread. */
  public void check() {
    if (watched.hasChanged()) {
      try {
        replaceWith(BackupFile.open(watched.path(), secret));
      } catch (IOException e) {
        LOG.error("{}. The file opened earlier stays in use.", e.getMessage());
      }
    }
    String problem = problemWith(file.terms());
    if (problem != null && !problem.equals(warning)) {
      LOG.warn("The backup file {} {}; {}", watched.path(), problem, REMEDY);
    }
    warning = problem;
    saveSoon();
  }

  private void replaceWith(BackupFile newer) throws IOException {
    if (!revocations.covers(newer.terms())) {
      newer.close();
      throw new UnusableFileException(
          BackupHeader.KIND, watched.path(), "is older than the revocations remembered; " + REMEDY);
    }
    BackupFile older = file;
    file = newer;
    revocations.adopt(newer.terms());
    disk.execute(
        () -> {
          cannotRead = false;
          closeQuietly(older);
        });
    LOG.info("Backup credentials for {} accounts stand ready", newer.accounts());
  }

  private @Nullable String problemWith(BackupTerms terms) {
    if (!revocations.covers(terms)) {
      return "is void: not all that was revoked since it was made is known by name";
    }
    if (hasExpired(terms)) {
      return "has expired";
    }
    long made = terms.created().getEpochSecond();
    long expiry = terms.lease().expiry();
    boolean old = clock.millis() / 1000 > expiry - (expiry - made) / 4;
    return old ? "expires at " + Instant.ofEpochSecond(expiry) : null;
  }

  private static void closeQuietly(BackupFile file) {
    try {
      file.close();
    } catch (IOException e) {
      LOG.debug("A backup file that was only read failed to close", e);
    }
  }

  @Override
  public void close() {
    closeQuietly(file);
  }
}
