package dev.proxychain.server.internal.database;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** H2's file by itself, with no journal to repair it. */
class H2InstanceTest {
  private static final int ROWS = 5000;

  @TempDir Path folder;
  @TempDir Path killed;

  @Test
  void everySyncedCommitIsFoundAfterACrashAndSpaceIsUsedAgain() throws IOException {
    var file = new H2File(folder, DatabaseAddress.embedded());
    var copy = new H2File(killed, file.login());
    var random = new Random(4012);
    try (H2Instance h2 = file.open()) {
      // As if each commit came long after the last, so that its chunks are written into gaps.
      h2.sql().update("SET RETENTION_TIME 0");
      h2.sql().update("CREATE TABLE t (id BIGINT PRIMARY KEY, text VARCHAR)");
      h2.sql().update("INSERT INTO t SELECT x, '' FROM SYSTEM_RANGE(1, ?)", ROWS);

      for (long position = 1; position <= 300; position++) {
        String text = "x".repeat(random.nextInt(40_000));
        // Each chunk is soon dead but for one small page.
        h2.sql()
            .update(
                "UPDATE t SET text = CASE id WHEN 1 THEN ? ELSE 'y' END WHERE id IN (1, ?)",
                text,
                2 + random.nextInt(ROWS));
        h2.sync(position);

        Files.copy(file.path(), copy.path(), REPLACE_EXISTING);
        assertThat(copy.inspect().position()).isEqualTo(position);
      }
    }
    assertThat(Files.size(file.path())).isLessThan(1 << 20);
  }

  @Test
  void statementAfterAFailedRollbackDoesNotSpin() throws IOException, SQLException {
    H2Instance h2 = new H2File(folder, DatabaseAddress.embedded()).open();
    h2.sql().update("CREATE TABLE t (id BIGINT PRIMARY KEY)");
    h2.connection().setAutoCommit(false);
    h2.sql().update("INSERT INTO t VALUES (1)");

    h2.abort();

    assertThatThrownBy(h2.connection()::rollback).isInstanceOf(SQLException.class);
    var again =
        new FutureTask<Boolean>(
            () -> {
              h2.connection().rollback();
              return h2.shutDown();
            });
    ForkJoinPool.commonPool().execute(again);
    assertThat(again).succeedsWithin(Program.PATIENCE).isEqualTo(false);
  }
}
