package dev.proxychain.server.internal.database;

import dev.proxychain.server.internal.journal.Entry;
import dev.proxychain.server.internal.journal.EntrySink;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.h2.api.DatabaseEventListener;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.type.LongDataType;
import org.h2.mvstore.type.StringDataType;
import org.h2.util.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An H2 database that this process has open, and the connection that keeps it so. */
final class H2Instance implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(H2Instance.class);

  // Beside the tables, so that it can be read without H2's recovery, which changes the file.
  private static final String POSITION_MAP = "proxychain.journal";
  private static final String POSITION = "position";

  // The default keeps dead chunks for 45 s, in case a power cut loses newer ones. These are synced.
  private static final int RETENTION_MILLIS = 500;
  private static final int MIN_FILL_PERCENT = 50;
  private static final int COMPACTION_BYTES = 1 << 20;

  private final Connection connection;
  private final org.h2.engine.Database engine;
  private final MVStore store;

  H2Instance(Connection connection) throws SQLException {
    this.connection = connection;
    engine = sessionOf(connection).getDatabase();
    store = engine.getStore().getMvStore();
    store.setRetentionTime(RETENTION_MILLIS);
    engine.setEventListener(new SpinGuard(store));
  }

  /**
   * A ROLLBACK that fails, as on a full disk, releases its version of the store twice, and later
   * statements then spin for ever. So once the store is closed, each failure holds one more.
   */
  private record SpinGuard(MVStore store) implements DatabaseEventListener {
    @Override
    public void exceptionThrown(SQLException failure, String statement) {
      if (store.isClosed()) {
        store.registerVersionUsage();
      }
    }
  }

  static SessionLocal sessionOf(Connection embedded) throws SQLException {
    return (SessionLocal) embedded.unwrap(JdbcConnection.class).getSession();
  }

  static String quoted(String name) {
    return StringUtils.quoteIdentifier(name);
  }

  static boolean hasPosition(MVStore store) {
    return store.hasMap(POSITION_MAP);
  }

  static long position(MVStore store) {
    return positionMap(store).getOrDefault(POSITION, 0L);
  }

  private static MVMap<String, Long> positionMap(MVStore store) {
    return store.openMap(
        POSITION_MAP,
        new MVMap.Builder<String, Long>()
            .keyType(StringDataType.INSTANCE)
            .valueType(LongDataType.INSTANCE));
  }

  Connection connection() {
    return connection;
  }

  Sql sql() {
    return new Sql(connection);
  }

  org.h2.engine.Database engine() {
    return engine;
  }

  /**
   * Stores the journal's position, and syncs the file. It first copies the live pages of some
   * sparse chunks, whose space can then be used again. No transaction may be open.
   */
  void sync(long position) {
    try {
      store.compact(MIN_FILL_PERCENT, COMPACTION_BYTES);
      positionMap(store).put(POSITION, position);
      store.commit();
      nameLastChunkInHeader();
      store.sync();
    } catch (MVStoreException e) {
      throw new DatabaseFailure(e);
    }
  }

  /**
   * When H2 2.5 writes a chunk into a gap, the header that it writes names the chunk before. After
   * a crash the last commits are then not found, synced or not. So this writes one more chunk, of
   * no importance, and has the header written with it: H2 does that to remove the clean mark.
   */
  private void nameLastChunkInHeader() {
    store.getStoreHeader().put("clean", 1);
    positionMap(store).put("filler", store.getCurrentVersion());
    store.commit();
  }

  List<String> tables() {
    return sql()
        .list(
            "SELECT table_name FROM information_schema.tables"
                + " WHERE table_schema = 'PUBLIC' AND table_type = 'BASE TABLE'",
            row -> row.getString(1));
  }

  /** Gives the sink the schema and every row. Nothing may commit meanwhile. */
  void dump(EntrySink sink) throws IOException {
    for (String statement : sql().list("SCRIPT NODATA NOSETTINGS", row -> row.getString(1))) {
      if (!statement.matches("(?s)(--|CREATE USER |CREATE FORCE (ALIAS|TRIGGER) ).*")) {
        sink.accept(new Entry(Entry.Kind.SCHEMA, statement, List.of()));
      }
    }
    for (String table : tables()) {
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("SELECT * FROM " + quoted(table))) {
        int columns = rows.getMetaData().getColumnCount();
        while (rows.next()) {
          sink.accept(new Entry(Entry.Kind.INSERT, table, valuesOf(rows, columns)));
        }
      } catch (SQLException e) {
        throw new DatabaseFailure(e);
      }
    }
  }

  /** Returns the values as a trigger is given them. */
  private static List<@Nullable Object> valuesOf(ResultSet row, int columns) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(columns);
    for (int column = 1; column <= columns; column++) {
      Object value = row.getObject(column);
      values.add(value instanceof Timestamp ? row.getObject(column, LocalDateTime.class) : value);
    }
    return values;
  }

  /** Returns false once H2 has closed the file, as it does when a write to it fails. */
  boolean isOpen() {
    return !store.isClosed() && store.getPanicException() == null;
  }

  /** Closes the file without another write. Every connection to it then fails. */
  void abort() {
    engine.shutdownImmediately();
  }

  /** Closes the database, and returns whether that was orderly. */
  boolean shutDown() {
    boolean orderly = isOpen();
    try {
      connection.close();
    } catch (SQLException e) {
      log.debug("H2 did not close in order", e);
      orderly = false;
    }
    if (!store.isClosed()) {
      abort();
      return false;
    }
    return orderly && store.getPanicException() == null;
  }

  void requireShutDown() throws IOException {
    if (!shutDown()) {
      throw new IOException("H2 could not close its file. Check the disk's free space.");
    }
  }

  @Override
  public void close() {
    shutDown();
  }
}
