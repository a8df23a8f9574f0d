package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.api.ErrorCode;
import org.h2.engine.SysProperties;
import org.h2.tools.Server;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets several processes use the H2 database in a folder, which only one can open.
 *
 * <p>Whoever holds the operating system's lock on {@code lock} owns the database, so a process that
 * is killed leaves nothing to wait for. A server shares the database on a loopback port, under a
 * random name that it writes to the owner-only file {@code address}. Commands use that if it is
 * there, and otherwise take turns.
 */
final class EmbeddedH2 implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(EmbeddedH2.class);
  private static final String LOOPBACK = "127.0.0.1";
  private static final String BIND_PROPERTY = "h2.bindAddress";

  private static final String NOT_SHARED =
      "Only the server's own process can use its database, since H2 would listen beyond loopback."
          + " For commands to reach it, start that process with -D%s=%s."
              .formatted(BIND_PROPERTY, LOOPBACK);

  // Only Recovery may open the file. H2 reads FILE_LOCK just before it does, and has no such
  // method.
  private static final String SESSION_SETTINGS =
      ";LOCK_TIMEOUT=30000;FILE_LOCK=OWNER_ONLY;INIT=" + JournalHooks.ADMIT;

  private static final int RETRY_MILLIS = 50;
  private static final int QUIET_RETRIES = 60;
  private static final Duration MAX_UNREACHABLE = Duration.ofSeconds(15);
  private static final Duration REOPEN_PAUSE = Duration.ofSeconds(2);

  // Closing any channel to a file drops this process's lock on it, so each is opened only once.
  private static final Set<Path> lockedHere = ConcurrentHashMap.newKeySet();

  static {
    // H2 has no other way to choose the interface, and reads this once.
    if (System.getProperty(BIND_PROPERTY) == null) {
      System.setProperty(BIND_PROPERTY, LOOPBACK);
    }
  }

  private final H2Folder folder;
  private final DatabaseAddress login;
  private final String url;
  private final @Nullable FileChannel lock;
  private @Nullable Server shared;

  // Null in a process that does not own the database.
  private volatile @Nullable JournaledH2 owned;
  private @Nullable DatabaseFailure reopenFailure;
  private long reopenAtNanos;

  private EmbeddedH2(
      H2Folder folder, DatabaseAddress login, String name, @Nullable FileChannel lock) {
    this.folder = folder;
    this.login = login;
    this.url = "jdbc:h2:" + name + SESSION_SETTINGS;
    this.lock = lock;
  }

  static EmbeddedH2 open(Path path, DatabaseAddress login, Role role) throws IOException {
    H2Folder folder = folderAt(path);
    long giveUpNanos = System.nanoTime() + MAX_UNREACHABLE.toNanos();
    for (int tries = 0; ; tries++) {
      FileChannel lock = tryLock(folder.path());
      if (lock != null) {
        return own(folder, login, lock, role);
      }
      Optional<String> address = sharedAddress(folder);
      if (address.isEmpty()) {
        giveUpNanos = System.nanoTime() + MAX_UNREACHABLE.toNanos();
      } else if (!address.get().startsWith("tcp:") && !lockedHere.contains(folder.path())) {
        // Fails only after some retries, since the address may be that of a killed server.
        if (tries >= QUIET_RETRIES) {
          throw new Failure(NOT_SHARED);
        }
      } else {
        var guest = new EmbeddedH2(folder, login, address.get(), null);
        if (guest.reachesServer(role, System.nanoTime() - giveUpNanos > 0)) {
          return guest;
        }
      }
      if (tries == QUIET_RETRIES) {
        log.warn("Waiting for another command to finish with the database in {}", folder.path());
      }
      pause();
    }
  }

  private static H2Folder folderAt(Path path) throws IOException {
    Path folder = path.toRealPath();
    if (folder.toString().contains(";")) {
      throw new Failure("H2 cannot use a path with a semicolon. Choose another home folder.");
    }
    return new H2Folder(folder);
  }

  /** The address may be that of a killed server, which the new owner is about to delete. */
  private boolean reachesServer(Role role, boolean lastTry) {
    try {
      DriverManager.getConnection(url, login.user(), login.password()).close();
    } catch (SQLException e) {
      var failure = new DatabaseFailure(e);
      if (!lastTry && failure.isH2Away()) {
        return false;
      }
      if (role == Role.COMMAND) {
        throw e.getErrorCode() == ErrorCode.FUNCTION_NOT_FOUND_1
            ? new Failure("A server of an earlier release runs on this home. Restart it.", e)
            : failure;
      }
    }
    if (role == Role.SERVER) {
      throw new Failure(
          "A server already runs on this home folder. Stop it first; several servers need"
              + " PostgreSQL or MariaDB.");
    }
    return true;
  }

  private static void pause() {
    try {
      Thread.sleep(RETRY_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("Interrupted while waiting for the database", e);
    }
  }

  private static @Nullable FileChannel tryLock(Path folder) throws IOException {
    if (!lockedHere.add(folder)) {
      return null;
    }
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel = OwnerOnly.openOrCreate(folder.resolve("lock"));
      locked = channel.tryLock() != null;
      return locked ? channel : null;
    } finally {
      if (!locked) {
        if (channel != null) {
          channel.close();
        }
        lockedHere.remove(folder);
      }
    }
  }

  private static Optional<String> sharedAddress(H2Folder folder) throws IOException {
    try {
      return Optional.of(Files.readString(folder.address()));
    } catch (NoSuchFileException notShared) {
      return Optional.empty();
    }
  }

  private static EmbeddedH2 own(H2Folder folder, DatabaseAddress login, FileChannel lock, Role role)
      throws IOException {
    String name = new H2File(folder.path(), login).name();
    var owner = new EmbeddedH2(folder, login, name, lock);
    try {
      Files.deleteIfExists(folder.address());
      owner.owned = new Recovery(folder, login).open();
      if (role == Role.SERVER) {
        owner.share(name);
      }
      return owner;
    } catch (IOException | RuntimeException e) {
      owner.close();
      throw e;
    }
  }

  /** Starts a new journal from H2's file, whatever that lacks. */
  static void accept(Path path, DatabaseAddress login) throws IOException {
    H2Folder folder = folderAt(path);
    FileChannel lock = tryLock(folder.path());
    if (lock == null) {
      throw new Failure("The database is in use. Stop the server and other commands first.");
    }
    try (lock) {
      new Recovery(folder, login).accept();
    } finally {
      lockedHere.remove(folder.path());
    }
  }

  private void share(String name) throws IOException {
    // An application with an H2 database of its own has had H2 read the property already.
    if (!LOOPBACK.equals(SysProperties.BIND_ADDRESS)) {
      log.warn(NOT_SHARED);
      OwnerOnly.write(folder.address(), name);
      return;
    }
    String key = UUID.randomUUID().toString();
    try {
      // With a key, the listener opens no other database, and this one only by that name.
      shared = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-key", key, name).start();
    } catch (SQLException e) {
      throw new DatabaseFailure(e);
    }
    OwnerOnly.write(folder.address(), "tcp://%s:%d/%s".formatted(LOOPBACK, shared.getPort(), key));
  }

  boolean isGuest() {
    return lock == null;
  }

  String url() {
    return url;
  }

  void copyTo(Path zip) throws IOException {
    H2Backup.write(folder, login, zip);
  }

  void changeSchema(Runnable migrations) {
    JournaledH2 database = owned;
    if (database == null) {
      throw new Failure("The server that runs on this home has an older schema. Restart it.");
    }
    try {
      database.changeSchema(migrations);
    } catch (IOException e) {
      throw new DatabaseFailure(e);
    }
  }

  /**
   * Recovers the database if this process owns it and H2 has closed it, as after a failed write.
   *
   * @param dropConnections is run before any thread goes on, since those that exist are dead
   */
  void reopenIfClosed(Runnable dropConnections) {
    JournaledH2 database = owned;
    if (database != null && !database.isOpen()) {
      reopen(database, dropConnections);
    }
  }

  private synchronized void reopen(JournaledH2 closed, Runnable dropConnections) {
    if (!closed.equals(owned)) {
      return;
    }
    if (reopenFailure != null && System.nanoTime() - reopenAtNanos < 0) {
      throw reopenFailure;
    }
    try {
      closed.close();
      JournaledH2 recovered = new Recovery(folder, login).open();
      dropConnections.run();
      owned = recovered;
      reopenFailure = null;
    } catch (IOException | Failure e) {
      reopenFailure = e instanceof DatabaseFailure failure ? failure : new DatabaseFailure(e);
      reopenAtNanos = System.nanoTime() + REOPEN_PAUSE.toNanos();
      throw reopenFailure;
    }
  }

  /** Has the file rebuilt before its next use, if this process owns it. */
  void distrust() {
    JournaledH2 database = owned;
    try {
      if (database != null) {
        database.distrust();
      }
    } catch (IOException e) {
      log.debug("The database is being recovered already", e);
    }
  }

  @Override
  public synchronized void close() {
    if (lock == null || !lock.isOpen()) {
      return;
    }
    JournaledH2 database = owned;
    owned = null;
    try (lock;
        database) {
      if (database != null) {
        database.stopWriting();
      }
      stopSharing();
    } catch (IOException e) {
      // What was acknowledged is in the journal, and the next process checks H2's file against it.
      log.warn("Could not close the database in order: {}", FileErrors.describe(e));
    } finally {
      lockedHere.remove(folder.path());
    }
  }

  /** Ends the connections of other processes, so that the database closes with the owner's. */
  private void stopSharing() throws IOException {
    if (shared != null) {
      shared.stop();
      shared = null;
    }
    Files.deleteIfExists(folder.address());
  }
}
