package dev.proxychain.server.internal.admin;

import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.PostgreSql;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class PostgreSqlAdminInteropIT extends SharedAdminContract {
  @AutoClose private static PostgreSql database;

  @BeforeAll
  static void start() throws IOException {
    database = PostgreSql.started();
  }

  @Override
  DatabaseServer database() {
    return database;
  }
}
