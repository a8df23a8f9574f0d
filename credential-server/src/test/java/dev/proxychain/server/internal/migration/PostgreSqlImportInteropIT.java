package dev.proxychain.server.internal.migration;

import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.testing.PostgreSql;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class PostgreSqlImportInteropIT extends TableImportCases {
  @AutoClose private static PostgreSql database;

  @BeforeAll
  static void startDatabase() throws IOException {
    database = PostgreSql.started();
  }

  @Override
  DatabaseAddress newDatabase() throws SQLException {
    return database.newDatabase();
  }
}
