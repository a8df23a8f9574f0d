package dev.proxychain.server.testing;

import static org.awaitility.Awaitility.await;

import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL, from Debian's package {@code postgresql}. */
public final class PostgreSql extends DatabaseServer {
  private static final String OWNER = "postgres";
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  private final Path binaries;
  private final String data = folder.resolve("data").toString();

  private PostgreSql() throws IOException {
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      binaries = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
    }
    if (AS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(OWNER));
    }
  }

  public static PostgreSql started() throws IOException {
    var server = new PostgreSql();
    Files.writeString(server.folder.resolve("password"), PASSWORD);
    server.run(
        "initdb",
        "-D",
        server.data,
        "-U",
        OWNER,
        "-A",
        "scram-sha-256",
        "--pwfile=password",
        "-E",
        "UTF8",
        "--locale=C",
        "--no-sync");
    server.start();
    return server;
  }

  /** Starts a streaming replica, which from then on has every commit before it is acknowledged. */
  public PostgreSql startReplica() throws IOException, SQLException {
    var replica = new PostgreSql();
    String source = "host=127.0.0.1 port=%d user=%s password=%s".formatted(port, OWNER, PASSWORD);
    replica.run(
        "pg_basebackup", "-D", replica.data, "-d", source, "-R", "--checkpoint=fast", "--no-sync");
    replica.start();
    execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
    execute("SELECT pg_reload_conf()");
    // The division fails until the replica counts as synchronous.
    await()
        .atMost(Program.PATIENCE)
        .ignoreExceptionsInstanceOf(SQLException.class)
        .untilAsserted(
            () ->
                execute("SELECT 1 / COUNT(*) FROM pg_stat_replication WHERE sync_state = 'sync'"));
    return replica;
  }

  /** Backs a database up as the manual says. */
  public void dump(DatabaseAddress address) throws IOException {
    run("pg_dump", "-Fc", "-f", "dump", "-d", uriOf(address));
  }

  /** Restores the last dump as the manual says. */
  public void restore(DatabaseAddress address) throws IOException {
    run("pg_restore", "--clean", "-d", uriOf(address), "dump");
  }

  private static String uriOf(DatabaseAddress address) {
    return address.url().replace("jdbc:", "") + "?user=" + OWNER + "&password=" + PASSWORD;
  }

  /** Makes this replica the primary. */
  public void promote() throws SQLException {
    execute("SELECT pg_promote()");
  }

  /** Returns the address with this server as one more host. */
  public DatabaseAddress alsoIn(DatabaseAddress address) {
    String url = address.url().replace("//", "//127.0.0.1:" + port + ",");
    return new DatabaseAddress(url, address.user(), address.password());
  }

  private void run(String program, String... args) {
    programs.start(commandOf(program, args)).done();
  }

  // PostgreSQL refuses to run as root.
  private List<String> commandOf(String program, String... args) {
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid", OWNER, "--regid", OWNER, "--clear-groups"));
    }
    command.add(binaries.resolve(program).toString());
    command.addAll(List.of(args));
    return command;
  }

  @Override
  List<String> command() {
    return commandOf("postgres", "-D", data, "-h", "127.0.0.1", "-p", "" + port, "-k", "");
  }

  @Override
  DatabaseAddress address(String database) {
    return new DatabaseAddress(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database, OWNER, PASSWORD);
  }

  @Override
  String firstDatabase() {
    return "postgres";
  }
}
