package dev.proxychain.server.internal.migration;

import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.testing.MariaDb;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class MariaDbImportInteropIT extends TableImportCases {
  @AutoClose private static MariaDb database;

  @BeforeAll
  static void startDatabase() throws IOException {
    database = MariaDb.started();
  }

  @Override
  DatabaseAddress newDatabase() throws SQLException {
    return database.newDatabase();
  }
}
