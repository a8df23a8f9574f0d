package dev.proxychain.server.internal.admin;

import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.MariaDb;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class MariaDbAdminInteropIT extends SharedAdminContract {
  @AutoClose private static MariaDb database;

  @BeforeAll
  static void start() throws IOException {
    database = MariaDb.started();
  }

  @Override
  DatabaseServer database() {
    return database;
  }
}
