package dev.proxychain.server.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The journal covers tables and statements that today's schema does not have. */
class LaterSchemaTest {
  private final DatabaseAddress login = DatabaseAddress.embedded();

  @TempDir Path folder;

  private Connection connect(EmbeddedH2 h2) throws SQLException {
    return DriverManager.getConnection(h2.url(), login.user(), login.password());
  }

  private void migrate(String... statements) throws IOException, SQLException {
    try (var h2 = EmbeddedH2.open(folder, login, Role.COMMAND);
        Connection connection = connect(h2)) {
      h2.changeSchema(() -> List.of(statements).forEach(new Sql(connection)::update));
    }
  }

  private List<String> rebuilt(String query) throws IOException {
    Files.delete(folder.resolve(H2File.NAME));
    try (var database = Database.open(login, folder, Role.COMMAND)) {
      return database.read(sql -> sql.list(query, row -> row.getString(1)));
    }
  }

  @BeforeEach
  void createTables() throws IOException, SQLException {
    migrate(
        "CREATE TABLE realms (id INTEGER PRIMARY KEY, name VARCHAR)",
        "CREATE TABLE numbers (realm INTEGER REFERENCES realms ON DELETE CASCADE, place SMALLINT,"
            + " UNIQUE (realm, place))",
        "CREATE TABLE notes (note VARCHAR)");
  }

  @Test
  void cascadesShiftedKeysAndEqualRowsAreRebuilt() throws IOException {
    String odd = "\ud800'\0" + "📞".repeat(20_000);
    try (var database = Database.open(login, folder, Role.COMMAND)) {
      database.write(
          sql -> {
            sql.update("INSERT INTO realms VALUES (1, ?), (2, 'gone'), (3, NULL)", odd);
            sql.update("INSERT INTO numbers VALUES (1, 1), (1, 2), (1, 3), (2, 1)");
            sql.update("UPDATE numbers SET place = place + 1");
            sql.update("DELETE FROM realms WHERE id = 2");
            sql.update("INSERT INTO notes VALUES ('a'), ('a'), ('a')");
            sql.update("DELETE FROM notes FETCH FIRST ROW ONLY");
            return sql;
          });
    }

    assertThat(rebuilt("SELECT name FROM realms ORDER BY id")).containsExactly(odd, null);
    assertThat(rebuilt("SELECT realm || '/' || place FROM numbers"))
        .containsExactlyInAnyOrder("1/2", "1/3", "1/4");
    assertThat(rebuilt("SELECT note FROM notes")).containsExactly("a", "a");
  }

  @Test
  void migrationCountsWholeOrNotAtAll() throws IOException, SQLException {
    migrate("INSERT INTO notes VALUES ('a')", "ALTER TABLE notes ADD size INTEGER DEFAULT 7");
    assertThatThrownBy(() -> migrate("DROP TABLE notes", "not a statement"))
        .isInstanceOf(Failure.class);

    try (var database = Database.open(login, folder, Role.COMMAND)) {
      assertThat(database.<Long>read(sql -> sql.number("SELECT size FROM notes"))).isEqualTo(7);
    }
    assertThat(rebuilt("SELECT note || size FROM notes")).containsExactly("a7");
  }

  @Test
  void commandWaitsWhileTheServerReplacesItsFile() throws IOException, SQLException {
    try (var server = EmbeddedH2.open(folder, login, Role.SERVER);
        var command = EmbeddedH2.open(folder, login, Role.COMMAND)) {
      server.distrust();
      Files.delete(folder.resolve(H2File.NAME));

      assertThatThrownBy(() -> connect(command))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(new DatabaseFailure(e).isH2Away()).isTrue());
      server.reopenIfClosed(() -> {});
      connect(command).close();
    }
  }

  @Test
  void connectionCannotOpenAFileThatWasNotChecked() throws IOException, SQLException {
    try (var h2 = EmbeddedH2.open(folder, login, Role.COMMAND)) {
      try (Connection connection = connect(h2)) {
        new Sql(connection).update("SHUTDOWN IMMEDIATELY");
      }
      byte[] before = Files.readAllBytes(folder.resolve(H2File.NAME));

      assertThatThrownBy(() -> connect(h2))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(new DatabaseFailure(e).isH2Away()).isTrue());
      assertThat(folder.resolve(H2File.NAME)).hasBinaryContent(before);
    }
  }
}
