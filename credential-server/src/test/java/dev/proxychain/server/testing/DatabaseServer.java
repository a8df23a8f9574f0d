package dev.proxychain.server.testing;

import static org.awaitility.Awaitility.await;

import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database from Debian's packages, on a free loopback port, with its files in a folder of its
 * own.
 */
public abstract sealed class DatabaseServer implements AutoCloseable permits PostgreSql, MariaDb {
  static final String PASSWORD = "database-secret";

  // Not a test's @TempDir, which the user that PostgreSQL runs as could not enter.
  final Path folder = Files.createTempDirectory("proxychain-database");
  final int port = Programs.freePort();
  final Programs programs = new Programs(folder);

  private final AtomicInteger databases = new AtomicInteger();
  private Program process;

  DatabaseServer() throws IOException {}

  abstract List<String> command();

  /** Returns the address of one of its databases, for a user who may do anything. */
  abstract DatabaseAddress address(String database);

  /** Returns a database that it has from the start. */
  abstract String firstDatabase();

  /** Starts it, also after {@link #kill}, and waits until it answers. */
  public final void start() throws IOException {
    process = programs.start(command());
    try {
      awaitAnswer();
    } catch (RuntimeException | Error e) {
      // The caller never gets this object, so nobody else could stop it.
      kill();
      throw e;
    }
  }

  private void awaitAnswer() {
    await()
        .atMost(Program.PATIENCE)
        .ignoreExceptionsInstanceOf(SQLException.class)
        .until(
            () -> {
              if (!process.isAlive()) {
                throw new IllegalStateException(process.output());
              }
              execute("SELECT 1");
              return true;
            });
  }

  /** Ends it as {@code kill -9} does. */
  public final void kill() {
    process.kill();
  }

  /** Creates an empty database. */
  public final DatabaseAddress newDatabase() throws SQLException {
    String name = "test" + databases.incrementAndGet();
    execute("CREATE DATABASE " + name);
    return address(name);
  }

  /** Runs a statement in its first database. */
  public final void execute(String sql) throws SQLException {
    try (Connection connection = connect(address(firstDatabase()));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public static Connection connect(DatabaseAddress address) throws SQLException {
    return DriverManager.getConnection(address.url(), address.user(), address.password());
  }

  @Override
  public final void close() throws IOException {
    if (process != null) {
      // At SIGTERM PostgreSQL would wait for a connection that finished opening after its pool
      // closed.
      kill();
    }
    OwnerOnly.deleteTree(folder);
  }
}
