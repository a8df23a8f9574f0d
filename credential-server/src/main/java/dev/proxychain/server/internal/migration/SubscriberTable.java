package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.database.DatabaseFailure;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A table or view such as {@code subscriber} of Kamailio and OpenSIPS. It is only read. */
public final class SubscriberTable extends Subscribers {
  private static final Pattern NAME = Pattern.compile("\\w+(\\.\\w+)?");
  private static final int FETCH_SIZE = 1000;
  private static final int SILENCE_MILLIS = 300_000;

  private final SourceDatabase database;
  private final String table;

  public SubscriberTable(SourceDatabase database, String table) {
    if (!NAME.matcher(table).matches()) {
      throw new Failure("--table takes NAME or SCHEMA.NAME, of letters, digits and underscores.");
    }
    this.database = database;
    this.table = table;
  }

  @Override
  void read(Visitor visitor) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
      connection.setReadOnly(true);
      // PostgreSQL streams only inside a transaction.
      connection.setAutoCommit(false);
      statement.setFetchSize(FETCH_SIZE);
      try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
        visit(rows, visitor);
      }
    } catch (SQLException e) {
      throw new Failure(
          "Could not read %s: %s. Check --from, --from-user, the password and --table."
              .formatted(origin(), DatabaseFailure.reason(e)),
          e);
    }
  }

  private void visit(ResultSet rows, Visitor visitor) throws SQLException {
    ResultSetMetaData shape = rows.getMetaData();
    List<String> headings = new ArrayList<>();
    var padded = new BitSet();
    for (int i = 0; i < shape.getColumnCount(); i++) {
      headings.add(shape.getColumnLabel(i + 1));
      padded.set(i, shape.getColumnType(i + 1) == Types.CHAR);
    }
    Layout layout =
        Layout.of(headings)
            .orElseThrow(
                () ->
                    new Failure(
                        origin() + " needs the columns " + Layout.NEEDED + ". Check --table."));
    visitor.layout(layout);
    Map<Column, Integer> columns = layout.indexes();
    for (long number = 1; rows.next(); number++) {
      Map<Column, String> cells = new EnumMap<>(Column.class);
      for (Map.Entry<Column, Integer> column : columns.entrySet()) {
        String value = Objects.requireNonNullElse(rows.getString(column.getValue() + 1), "");
        cells.put(column.getKey(), padded.get(column.getValue()) ? value.stripTrailing() : value);
      }
      visitor.row(new Row(number, cells));
    }
  }

  @Override
  boolean readsAsSnapshot() {
    return true;
  }

  // A table has no order, so the number alone would not find the row.
  @Override
  String place(long number, String username) {
    return "row " + number + (username.isEmpty() ? "" : " (" + Causes.oneLine(username) + ")");
  }

  @Override
  String origin() {
    return table + " at " + database;
  }
}
