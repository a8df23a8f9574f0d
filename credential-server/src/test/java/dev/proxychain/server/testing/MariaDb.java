package dev.proxychain.server.testing;

import dev.proxychain.server.internal.database.DatabaseAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** MariaDB, from Debian's package {@code mariadb-server-core}. */
public final class MariaDb extends DatabaseServer {
  private MariaDb() throws IOException {}

  public static MariaDb started() throws IOException {
    var server = new MariaDb();
    Files.writeString(
        server.folder.resolve("init.sql"),
        "GRANT ALL ON *.* TO 'proxychain'@'127.0.0.1' IDENTIFIED BY '" + PASSWORD + "';\n");
    server
        .programs
        .start(server.commandOf("mariadb-install-db", "--skip-test-db", "--force"))
        .done();
    server.start();
    return server;
  }

  private List<String> commandOf(String program, String... args) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--skip-name-resolve"));
    command.addAll(List.of(args));
    return command;
  }

  @Override
  List<String> command() {
    return commandOf(
        "/usr/sbin/mariadbd",
        "--bind-address=127.0.0.1",
        "--port=" + port,
        "--socket=" + folder.resolve("socket"),
        "--init-file=" + folder.resolve("init.sql"));
  }

  @Override
  DatabaseAddress address(String database) {
    return new DatabaseAddress(
        "jdbc:mariadb://127.0.0.1:" + port + "/" + database, "proxychain", PASSWORD);
  }

  @Override
  String firstDatabase() {
    return "mysql";
  }
}
