package dev.proxychain.server.internal.database;

import dev.proxychain.server.testing.DatabaseServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.flywaydb.core.Flyway;

/** Makes a PostgreSQL or MariaDB database as the release with schema 1 left it. */
public final class Schema1 {
  private Schema1() {}

  /** Creates its tables, and gives them the rows of an H2 database of that release. */
  public static void copy(Connection from, DatabaseAddress address) throws SQLException {
    Flyway.configure()
        .dataSource(address.url(), address.user(), address.password())
        .locations("classpath:dev/proxychain/server/schema")
        .table("pc_schema_history")
        .placeholders(Dialect.of(address.url()).placeholders())
        .target("1")
        .load()
        .migrate();
    try (Connection to = DatabaseServer.connect(address)) {
      new Sql(to).update("DELETE FROM pc_change_head");
      String tables =
          "SELECT LOWER(table_name) FROM information_schema.tables WHERE table_name LIKE 'PC%'";
      for (String table : new Sql(from).list(tables, row -> row.getString(1))) {
        for (Map<String, Object> row :
            new Sql(from).list("SELECT * FROM " + table, Schema1::cellsOf)) {
          // The database draws these, or its sequence would fall behind.
          if (table.equals("pc_accounts") || table.equals("pc_audit")) {
            row.remove("ID");
          }
          new Sql(to)
              .update(
                  "INSERT INTO %s (%s) VALUES %s"
                      .formatted(
                          table, String.join(", ", row.keySet()), Sql.parameters(row.size())),
                  row.values().toArray());
        }
      }
    }
  }

  private static Map<String, Object> cellsOf(ResultSet row) throws SQLException {
    Map<String, Object> cells = new LinkedHashMap<>();
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      cells.put(row.getMetaData().getColumnName(column), row.getObject(column));
    }
    return cells;
  }
}
