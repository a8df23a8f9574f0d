package dev.proxychain.server.internal.database;

import static dev.proxychain.server.internal.database.H2Instance.quoted;

import dev.proxychain.server.internal.journal.Entry;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.h2.api.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * What H2 calls: a trigger on every table, and the functions that frame a transaction. They run in
 * the process that owns the database, also for a command that is connected to it.
 *
 * <p>H2's file stores the names of this class and its methods, so they must not change.
 */
public final class JournalHooks implements Trigger {
  static final String ADMIT = "CALL journal_admit()";
  static final String BEGIN = "CALL journal_begin()";
  static final String COMMIT = "CALL journal_commit()";
  static final String ROLLBACK = "CALL journal_rollback()";

  private interface Step {
    void run(JournaledH2 database) throws IOException, SQLException;
  }

  private String table = "";

  static void install(H2Instance h2) {
    String self = JournalHooks.class.getName();
    for (String function : List.of("admit", "begin", "commit", "rollback")) {
      h2.sql()
          .update(
              "CREATE ALIAS IF NOT EXISTS journal_%1$s FOR '%2$s.%1$s'".formatted(function, self));
    }
    for (String table : h2.tables()) {
      h2.sql()
          .update(
              "CREATE TRIGGER %s AFTER INSERT, UPDATE, DELETE ON %s FOR EACH ROW CALL '%s'"
                  .formatted(triggerOf(table), quoted(table), self));
    }
  }

  static void removeTriggers(H2Instance h2) {
    h2.tables().forEach(table -> h2.sql().update("DROP TRIGGER IF EXISTS " + triggerOf(table)));
  }

  private static String triggerOf(String table) {
    return quoted("JOURNAL_" + table);
  }

  /** Fails unless the database has been checked against its journal. */
  public static void admit(Connection connection) throws SQLException {
    call(connection, database -> {});
  }

  public static void begin(Connection connection) throws SQLException {
    call(connection, database -> database.begin(connection));
  }

  public static void commit(Connection connection) throws SQLException {
    call(connection, database -> database.commit(connection));
  }

  public static void rollback(Connection connection) throws SQLException {
    connection.rollback();
    JournaledH2.of(connection).end(H2Instance.sessionOf(connection));
  }

  @Override
  public void init(
      Connection connection,
      String schema,
      String trigger,
      String table,
      boolean before,
      int type) {
    this.table = table;
  }

  @Override
  public void fire(
      Connection connection,
      @Nullable Object @Nullable [] oldRow,
      @Nullable Object @Nullable [] newRow)
      throws SQLException {
    call(
        connection,
        database -> {
          if (oldRow != null) {
            database.record(connection, new Entry(Entry.Kind.DELETE, table, Arrays.asList(oldRow)));
          }
          if (newRow != null) {
            database.record(connection, new Entry(Entry.Kind.INSERT, table, Arrays.asList(newRow)));
          }
        });
  }

  private static void call(Connection connection, Step step) throws SQLException {
    try {
      step.run(JournaledH2.of(connection));
    } catch (IOException e) {
      // Only the message and the state reach a command in another process.
      throw new SQLException(
          "Could not write the journal: " + DatabaseFailure.reason(e), DatabaseFailure.IO_ERROR, e);
    }
  }
}
