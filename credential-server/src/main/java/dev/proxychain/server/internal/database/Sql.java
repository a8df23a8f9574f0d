package dev.proxychain.server.internal.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Statements on one connection. Values are always bound as parameters. */
public final class Sql {
  /** Reads the current row. */
  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Follows a column, and takes a pattern from {@link #containing}. */
  public static final String LIKE = " LIKE ? ESCAPE '!'";

  private static final int MAX_PARAMETERS = 1000;

  private final Connection connection;
  private @Nullable DatabaseFailure failure;

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Returns {@code (?, ?, ...)} for an {@code IN} condition. */
  public static String parameters(int count) {
    return "(" + "?, ".repeat(count - 1) + "?)";
  }

  /** Divides values among as many {@code IN} conditions as they need, which may be none. */
  public static <T> List<List<T>> batches(Collection<T> values) {
    List<T> all = List.copyOf(values);
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += MAX_PARAMETERS) {
      batches.add(all.subList(from, Math.min(all.size(), from + MAX_PARAMETERS)));
    }
    return batches;
  }

  /** Returns the pattern that matches whatever has this text in it. */
  public static String containing(String text) {
    return "%" + exactly(text) + "%";
  }

  /** Returns the pattern that matches this text alone. */
  public static String exactly(String text) {
    return text.replaceAll("[!%_]", "!$0");
  }

  /** Returns whether every database keeps the text as it is: no NUL, and no half of a character. */
  public static boolean canStore(String text) {
    return text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE);
  }

  /** Reads a column that holds a list. */
  public static List<String> split(String column, String separator) {
    return column.isEmpty() ? List.of() : List.of(column.split(separator, -1));
  }

  public <T> List<T> list(String query, Row<T> row, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      bind(statement, values);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> found = new ArrayList<>();
        while (rows.next()) {
          found.add(row.read(rows));
        }
        return found;
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  public <T> Optional<T> first(String query, Row<T> row, @Nullable Object... values) {
    return list(query, row, values).stream().findFirst();
  }

  /** Returns the first column of the first row, or 0 if that is NULL or there is none. */
  public long number(String query, @Nullable Object... values) {
    return first(query, row -> row.getLong(1), values).orElse(0L);
  }

  public void update(String change, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(change)) {
      bind(statement, values);
      statement.execute();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Runs the statement once for each item, in one batch. */
  public <T> void updateEach(
      String change, Collection<T> items, Function<T, @Nullable Object[]> valuesOf) {
    if (items.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(change)) {
      for (T item : items) {
        bind(statement, valuesOf.apply(item));
        statement.addBatch();
      }
      statement.executeBatch();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private DatabaseFailure failed(SQLException cause) {
    failure = new DatabaseFailure(cause);
    return failure;
  }

  /** A transaction cannot go on after a failed statement, as in PostgreSQL. */
  void requireNoFailure() {
    if (failure != null) {
      throw failure;
    }
  }

  /** Returns the values of one statement of a batch. */
  public static @Nullable Object[] values(@Nullable Object... values) {
    return values;
  }

  private static void bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null) {
        // Only text columns are nullable, and PostgreSQL plans again when a parameter's type
        // changes.
        statement.setString(i + 1, null);
      } else {
        statement.setObject(i + 1, values[i]);
      }
    }
  }
}
