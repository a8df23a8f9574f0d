package dev.proxychain.server.internal.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded pool of connections. Thread-safe, and every method blocks. Do not interrupt a thread
 * that uses it: that closes H2's file.
 */
public final class Database implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Database.class);
  private static final int MAX_CONNECTIONS = 12;
  private static final int CONNECT_MILLIS = 3_000;
  private static final int SERVER_STATEMENT_MILLIS = 10_000;

  private interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  private final Dialect dialect;
  private final Role role;
  private final HikariDataSource pool;
  private final @Nullable EmbeddedH2 embedded;

  private Database(
      Dialect dialect, Role role, HikariDataSource pool, @Nullable EmbeddedH2 embedded) {
    this.dialect = dialect;
    this.role = role;
    this.pool = pool;
    this.embedded = embedded;
  }

  /** Connects; {@code h2Folder} is used only if the address is that of H2. */
  public static Database open(DatabaseAddress address, Path h2Folder, Role role)
      throws IOException {
    Dialect dialect = address.isEmbedded() ? Dialect.H2 : Dialect.of(address.url());
    EmbeddedH2 embedded = address.isEmbedded() ? EmbeddedH2.open(h2Folder, role) : null;
    var config = new HikariConfig();
    config.setPoolName("database");
    config.setJdbcUrl(embedded != null ? embedded.url() : address.url());
    if (!address.user().isEmpty()) {
      config.setUsername(address.user());
    }
    if (!address.password().isEmpty()) {
      config.setPassword(address.password());
    }
    dialect.driverDefaults().forEach(config::addDataSourceProperty);
    config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    config.setMaximumPoolSize(MAX_CONNECTIONS);
    config.setMinimumIdle(role == Role.SERVER ? 2 : 1);
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setValidationTimeout(CONNECT_MILLIS / 3);
    try {
      return new Database(dialect, role, new HikariDataSource(config), embedded);
    } catch (RuntimeException e) {
      if (embedded != null) {
        embedded.close();
      }
      throw new DatabaseFailure(e);
    }
  }

  /** Runs the migrations that this database has not had. It may hold other programs' tables. */
  public void migrate() {
    try {
      Flyway.configure(Database.class.getClassLoader())
          .dataSource(pool)
          .locations("classpath:dev/proxychain/server/schema")
          .failOnMissingLocations(true)
          .table("pc_schema_history")
          .baselineOnMigrate(true)
          .baselineVersion("0")
          .placeholders(dialect.types())
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw new DatabaseFailure(e);
    }
  }

  /** Runs statements that each see what was committed before them. */
  public <T> T read(Function<Sql, T> work) {
    return connected(connection -> work.apply(new Sql(connection)));
  }

  /** Runs one transaction, which is on disk when this returns and undone if the work throws. */
  public <T> T write(Function<Sql, T> work) {
    if (dialect == Dialect.H2) {
      clearEarlierFailure();
    }
    return connected(
        connection -> {
          var sql = new Sql(connection);
          connection.setAutoCommit(false);
          T result;
          try {
            result = work.apply(sql);
            connection.commit();
          } catch (Throwable failure) {
            rollBack(connection);
            throw failure;
          }
          if (dialect == Dialect.H2) {
            // H2 writes a commit up to a second later, and never syncs it by itself.
            sql.update("CHECKPOINT SYNC");
          }
          return result;
        });
  }

  /** H2 keeps a failure of its background writer for the next write, which would be lost to it. */
  private void clearEarlierFailure() {
    try {
      read(
          sql -> {
            sql.update("CHECKPOINT SYNC");
            return sql;
          });
    } catch (DatabaseFailure e) {
      if (!e.leavesH2Unusable()) {
        throw e;
      }
    }
  }

  private <T> T connected(Work<T> work) {
    try (Connection connection = connect()) {
      try {
        return work.on(connection);
      } catch (SQLException e) {
        throw recovering(connection, new DatabaseFailure(e));
      } catch (DatabaseFailure e) {
        throw recovering(connection, e);
      }
    } catch (SQLException e) {
      throw new DatabaseFailure(e);
    }
  }

  /**
   * After a failed write to its file, as on a full disk, H2 is of no use until it has been closed
   * and a new connection has opened it. The pool cannot tell, and would keep the old ones for ever.
   */
  private DatabaseFailure recovering(Connection connection, DatabaseFailure failure) {
    if (dialect == Dialect.H2 && failure.leavesH2Unusable()) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("SHUTDOWN IMMEDIATELY");
      } catch (SQLException e) {
        log.debug("H2 has closed itself", e);
      }
      pool.getHikariPoolMXBean().softEvictConnections();
    }
    return failure;
  }

  /** Writes a zip of H2's file as it is at one moment, while others go on using it. */
  public void copyTo(Path file) throws IOException {
    if (embedded == null) {
      throw new Failure("Only H2 is backed up this way. Use pg_dump or mariadb-dump.");
    }
    // H2 would create the zip readable by everyone, so it does that inside its private folder.
    Path zip = embedded.newTemporaryFile();
    try {
      write(
          sql -> {
            sql.update("BACKUP TO ?", zip.toString());
            return zip;
          });
      OwnerOnly.copy(zip, file);
    } finally {
      Files.deleteIfExists(zip);
    }
  }

  private static void rollBack(Connection connection) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      log.debug("The transaction ended with its connection", e);
    }
  }

  private Connection connect() throws SQLException {
    Connection connection = pool.getConnection();
    try {
      if (role == Role.SERVER) {
        connection.setNetworkTimeout(Runnable::run, SERVER_STATEMENT_MILLIS);
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void close() {
    if (embedded != null) {
      embedded.stopSharing();
    }
    pool.close();
    if (embedded != null) {
      embedded.close();
    }
  }
}
