package dev.proxychain.server.internal.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.testing.PostgreSql;
import dev.proxychain.testing.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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

  @Test
  void sourceThatNeverAnswersTheLogInIsGivenUp() throws IOException {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/kamailio";

      assertThat(
              CompletableFuture.supplyAsync(
                  () -> server.admin("", "user", "import", "--from", url, "--from-user=reader")))
          .succeedsWithin(Program.PATIENCE)
          .satisfies(outcome -> outcome.failed(1, "timed out"));
    }
  }
}
