package dev.proxychain.server.internal.database;

import static dev.proxychain.server.internal.database.H2Instance.quoted;

import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.journal.Entry;
import dev.proxychain.server.internal.journal.Journal;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.h2.api.ErrorCode;

/** Fills an empty H2 database from a journal. */
final class Replay {
  private static final int ROWS_PER_COMMIT = 20_000;

  private record Table(PreparedStatement insert, PreparedStatement delete) {}

  private record Identity(String table, String column, long next) {}

  private final H2Instance h2;
  private final Map<String, Table> tables = new HashMap<>();

  // An UPDATE of several rows can give one the key that another still has.
  private final List<Entry> waiting = new ArrayList<>();
  private long rows;

  private Replay(H2Instance h2) {
    this.h2 = h2;
  }

  static void run(Journal journal, H2Instance h2) throws IOException {
    // The journal has the rows that a cascade deleted, and its tables in any order.
    h2.sql().update("SET REFERENTIAL_INTEGRITY FALSE");
    h2.sql().update("SET AUTOCOMMIT OFF");
    var replay = new Replay(h2);
    journal.replay(replay::apply);
    h2.sql().update("SET AUTOCOMMIT ON");
    h2.sql().update("SET REFERENTIAL_INTEGRITY TRUE");
    replay.advanceIdentities();
    if (!journal.matches(h2::dump)) {
      throw new Failure("The journal's entries do not add up. Restore a backup.");
    }
  }

  private void apply(Entry entry) {
    switch (entry.kind()) {
      case SCHEMA -> h2.sql().update(entry.text());
      case INSERT -> {
        if (!tryApply(entry)) {
          waiting.add(entry);
        }
      }
      case DELETE -> {
        if (tryApply(entry)) {
          waiting.removeIf(this::tryApply);
        }
      }
    }
    if (++rows % ROWS_PER_COMMIT == 0) {
      h2.sql().update("COMMIT");
    }
  }

  /** Returns false if another row has its key, or if there is none to delete. */
  private boolean tryApply(Entry row) {
    try {
      Table table = tables.get(row.text());
      if (table == null) {
        table = prepare(row.text());
        tables.put(row.text(), table);
      }
      var statement = row.kind() == Entry.Kind.INSERT ? table.insert() : table.delete();
      for (int i = 0; i < row.values().size(); i++) {
        statement.setObject(i + 1, row.values().get(i));
      }
      return statement.executeUpdate() > 0;
    } catch (SQLException e) {
      if (e.getErrorCode() == ErrorCode.DUPLICATE_KEY_1) {
        return false;
      }
      throw new DatabaseFailure(e);
    }
  }

  private Table prepare(String table) throws SQLException {
    List<String> columns =
        h2.sql()
            .list(
                "SELECT column_name FROM information_schema.columns"
                    + " WHERE table_schema = 'PUBLIC' AND table_name = ? ORDER BY ordinal_position",
                row -> row.getString(1),
                table);
    String same =
        columns.stream()
            .map(column -> quoted(column) + " IS NOT DISTINCT FROM ?")
            .collect(Collectors.joining(" AND "));
    return new Table(
        h2.connection()
            .prepareStatement(
                "INSERT INTO %s VALUES %s"
                    .formatted(quoted(table), Sql.parameters(columns.size()))),
        h2.connection()
            .prepareStatement(
                "DELETE FROM %s WHERE %s FETCH FIRST ROW ONLY".formatted(quoted(table), same)));
  }

  /** Rows that are inserted with their ids do not move the counter. */
  private void advanceIdentities() {
    Sql sql = h2.sql();
    for (Identity identity :
        sql.list(
            "SELECT table_name, column_name, identity_base FROM information_schema.columns"
                + " WHERE table_schema = 'PUBLIC' AND is_identity = 'YES'",
            row ->
                new Identity(quoted(row.getString(1)), quoted(row.getString(2)), row.getLong(3)))) {
      long last =
          sql.number("SELECT MAX(%s) FROM %s".formatted(identity.column(), identity.table()));
      sql.update(
          "ALTER TABLE %s ALTER COLUMN %s RESTART WITH %s"
              .formatted(identity.table(), identity.column(), Math.max(identity.next(), last + 1)));
    }
  }
}
