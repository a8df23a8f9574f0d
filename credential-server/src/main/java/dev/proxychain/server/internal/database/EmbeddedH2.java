package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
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
  private static final String SESSION_SETTINGS = ";LOCK_TIMEOUT=30000";
  private static final String OWNER_SETTINGS =
      ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;CACHE_SIZE=65536";
  private static final int RETRY_MILLIS = 50;
  private static final int QUIET_RETRIES = 60;

  // Closing any channel to a file drops this process's lock on it, so each is opened only once.
  private static final Set<Path> lockedHere = ConcurrentHashMap.newKeySet();

  static {
    // H2 has no other way to choose the interface, and reads this once.
    if (System.getProperty(BIND_PROPERTY) == null) {
      System.setProperty(BIND_PROPERTY, LOOPBACK);
    }
  }

  private final Path folder;
  private final String url;
  private final @Nullable FileChannel lock;
  private @Nullable Server shared;

  private EmbeddedH2(Path folder, String url, @Nullable FileChannel lock) {
    this.folder = folder;
    this.url = url;
    this.lock = lock;
  }

  static EmbeddedH2 open(Path path, Role role) throws IOException {
    Path folder = path.toRealPath();
    if (folder.toString().contains(";")) {
      throw new Failure("H2 cannot use a path with a semicolon. Choose another home folder.");
    }
    for (int tries = 0; ; tries++) {
      FileChannel lock = tryLock(folder);
      if (lock != null) {
        return own(folder, lock, role);
      }
      Optional<String> address = sharedAddress(folder);
      if (address.isPresent() && role == Role.SERVER) {
        throw new Failure(
            "A server already runs on this home folder. Stop it first; several servers need"
                + " PostgreSQL or MariaDB.");
      }
      if (address.isPresent()) {
        return new EmbeddedH2(folder, "jdbc:h2:" + address.get() + SESSION_SETTINGS, null);
      }
      if (tries == QUIET_RETRIES) {
        log.warn("Waiting for another command to finish with the database in {}", folder);
      }
      pause();
    }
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

  private static Optional<String> sharedAddress(Path folder) throws IOException {
    try {
      return Optional.of(Files.readString(folder.resolve("address")));
    } catch (NoSuchFileException notShared) {
      return Optional.empty();
    }
  }

  private static EmbeddedH2 own(Path folder, FileChannel lock, Role role) throws IOException {
    String name = "file:" + folder.resolve("accounts");
    var owner = new EmbeddedH2(folder, "jdbc:h2:" + name + OWNER_SETTINGS + SESSION_SETTINGS, lock);
    try {
      Files.deleteIfExists(folder.resolve("address"));
      // H2 would create its file readable by everyone.
      OwnerOnly.openOrCreate(folder.resolve("accounts.mv.db")).close();
      if (role == Role.SERVER) {
        owner.share(name);
      }
      return owner;
    } catch (IOException | RuntimeException e) {
      owner.close();
      throw e;
    }
  }

  private void share(String name) throws IOException {
    if (!LOOPBACK.equals(SysProperties.BIND_ADDRESS)) {
      throw new Failure(
          "H2 would listen beyond loopback. Start Java with -D%s=%s."
              .formatted(BIND_PROPERTY, LOOPBACK));
    }
    String key = UUID.randomUUID().toString();
    try {
      // With a key, the listener opens no other database, and this one only by that name.
      shared = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-key", key, name).start();
    } catch (SQLException e) {
      throw new DatabaseFailure(e);
    }
    OwnerOnly.write(
        folder.resolve("address"), "tcp://%s:%d/%s".formatted(LOOPBACK, shared.getPort(), key));
  }

  Path newTemporaryFile() throws IOException {
    return Files.createTempFile(folder, "copy", ".zip");
  }

  String url() {
    return url;
  }

  /** Ends the connections of other processes, so that the database closes with the owner's. */
  void stopSharing() {
    if (shared != null) {
      try {
        Files.deleteIfExists(folder.resolve("address"));
      } catch (IOException e) {
        log.warn("Could not remove the database's address: {}", FileErrors.describe(e));
      }
      shared.stop();
      shared = null;
    }
  }

  @Override
  public void close() {
    stopSharing();
    if (lock != null) {
      try {
        lock.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        lockedHere.remove(folder);
      }
    }
  }
}
