package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;

/** H2's file in a folder, while it is closed. */
record H2File(Path folder, DatabaseAddress login) {
  static final String NAME = "accounts.mv.db";

  /**
   * H2 runs without its background writer. That writer serializes a chunk before the one before it
   * has a place in the file, so the newer points into a chunk that it does not list. It also takes
   * the roots of the tables and of the undo log at different moments of a commit, and lets
   * CHECKPOINT SYNC return while its chunks are still queued. Compaction on closing moves chunks
   * about, and is off too: see {@link H2Instance#sync}.
   */
  private static final String SETTINGS =
      ";WRITE_DELAY=0;MAX_COMPACT_TIME=0;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0"
          + ";CACHE_SIZE=65536;LOCK_TIMEOUT=30000;LAZY_QUERY_EXECUTION=TRUE";

  /** What a file is, by a look that does not change it. */
  enum Kind {
    EMPTY,
    UNREADABLE,
    /** A database that no journal belongs to: a backup, or that of an earlier release. */
    PLAIN,
    JOURNALED
  }

  /** The kind, and for {@code JOURNALED} the position of its last commit. */
  record Contents(Kind kind, long position) {}

  Path path() {
    return folder.resolve(NAME);
  }

  /** Returns the name in a JDBC URL. */
  String name() {
    return "file:" + folder.resolve("accounts");
  }

  /** Returns a file in a new private folder inside the given one. */
  H2File draftIn(Path temporary) throws IOException {
    return new H2File(Files.createTempDirectory(temporary, "draft"), login);
  }

  H2Instance open() throws IOException {
    // H2 would create its file readable by everyone.
    OwnerOnly.openOrCreate(path()).close();
    return open(SETTINGS);
  }

  /** Opens a file that has no unfinished transaction, and leaves it as it is. */
  H2Instance openToRead() {
    return open(SETTINGS + ";ACCESS_MODE_DATA=r");
  }

  private H2Instance open(String settings) {
    try {
      return new H2Instance(
          DriverManager.getConnection(
              "jdbc:h2:" + name() + settings, login.user(), login.password()));
    } catch (SQLException e) {
      throw new DatabaseFailure(e);
    }
  }

  Contents inspect() throws IOException {
    if (Files.notExists(path()) || Files.size(path()) == 0) {
      return new Contents(Kind.EMPTY, 0);
    }
    // A lack of permission is not damage.
    OwnerOnly.openOrCreate(path()).close();
    try (MVStore store = new MVStore.Builder().fileName(path().toString()).readOnly().open()) {
      if (H2Instance.hasPosition(store)) {
        return new Contents(Kind.JOURNALED, H2Instance.position(store));
      }
      // Without a word, H2 falls back to the newest version that it finds whole.
      long written = DataUtils.readHexLong(store.getStoreHeader(), "version", 0);
      boolean whole = store.getCurrentVersion() >= written && store.hasMap("table.0");
      return new Contents(whole ? Kind.PLAIN : Kind.UNREADABLE, 0);
    } catch (RuntimeException e) {
      if (e instanceof MVStoreException h2 && h2.getErrorCode() == DataUtils.ERROR_FILE_LOCKED) {
        throw new Failure("Another program has " + path() + " open. Close it first.", e);
      }
      return new Contents(Kind.UNREADABLE, 0);
    }
  }

  /** Returns the CRC-32C of the file. H2 has no checksum over its rows. */
  long checksum() throws IOException {
    try (InputStream in = Files.newInputStream(path());
        var out = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32C())) {
      in.transferTo(out);
      return out.getChecksum().getValue();
    }
  }
}
