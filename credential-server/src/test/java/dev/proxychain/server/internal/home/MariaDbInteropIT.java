package dev.proxychain.server.internal.home;

import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.MariaDb;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class MariaDbInteropIT extends SharedDatabaseContract {
  @AutoClose private static MariaDb database;

  @BeforeAll
  static void start() throws IOException {
    database = MariaDb.started();
  }

  @Override
  DatabaseServer database() {
    return database;
  }

  @Override
  String lockAccountsTable() {
    return "LOCK TABLES pc_accounts WRITE";
  }

  @Override
  String runningStatements() {
    return "SELECT info FROM information_schema.processlist";
  }
}
