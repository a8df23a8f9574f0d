package dev.proxychain.benchmarks.testbed.kamailio;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.io.Writer;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Kamailio's subscriber table, in a MariaDB of the testbed's own on loopback. */
record MariaDb(Child process, int port, String password) {

  static MariaDb start(Testbed testbed, int users) throws Exception {
    Path folder = Files.createDirectories(testbed.file("mariadb"));
    String password = UUID.randomUUID().toString();
    Path script = folder.resolve("accounts.sql");
    writeScript(script, users, password);
    testbed
        .start(
            "mariadb-install-db",
            command("mariadb-install-db", folder, "--skip-test-db", "--force"))
        .awaitOutput();
    int port = Testbed.freePort();
    Child server =
        testbed.start(
            "mariadbd",
            command(
                "/usr/sbin/mariadbd",
                folder,
                "--bind-address=" + Testbed.LOOPBACK,
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--log-warnings=0",
                "--max-connections=500",
                "--init-file=" + script));
    testbed.await("MariaDB to start", () -> greets(server, port));
    return new MariaDb(server, port, password);
  }

  /** Returns its address as Kamailio writes it, by way of this port. */
  String url(int through) {
    return "mysql://kamailio:" + password + "@" + Testbed.LOOPBACK + ":" + through + "/sip";
  }

  private static void writeScript(Path file, int users, String password) throws IOException {
    try (Writer sql = Files.newBufferedWriter(file)) {
      sql.write("CREATE DATABASE sip;\n");
      sql.write("CREATE TABLE sip.subscriber (username CHAR(12) PRIMARY KEY, password TEXT);\n");
      sql.write("BEGIN;\n");
      for (int index = 0; index < users; index++) {
        sql.write(
            "INSERT INTO sip.subscriber VALUES ('%s', '%s');\n"
                .formatted(ServerHome.username(index), ServerHome.password(index)));
      }
      sql.write("COMMIT;\n");
      sql.write(
          "GRANT SELECT ON sip.* TO kamailio@'%s' IDENTIFIED BY '%s';\n"
              .formatted(Testbed.LOOPBACK, password));
    }
  }

  private static List<String> command(String program, Path folder, String... options) {
    List<String> command = new ArrayList<>(List.of(program, "--no-defaults"));
    command.add("--datadir=" + folder.resolve("data"));
    command.add("--skip-name-resolve");
    if (System.getProperty("user.name").equals("root")) {
      command.add("--user=root");
    }
    command.addAll(List.of(options));
    return command;
  }

  // It listens before it has run the script, and greets only afterwards.
  private static boolean greets(Child server, int port) {
    if (server.hasEnded()) {
      throw server.failure();
    }
    try (var socket = new Socket(Testbed.loopback(port).getAddress(), port)) {
      socket.setSoTimeout(1000);
      return socket.getInputStream().read() >= 0;
    } catch (IOException starting) {
      return false;
    }
  }
}
