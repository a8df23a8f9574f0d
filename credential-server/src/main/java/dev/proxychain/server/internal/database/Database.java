package dev.proxychain.server.internal.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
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

  private interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  private final DatabaseAddress address;
  private final HikariDataSource pool;
  private final @Nullable EmbeddedH2 embedded;

  private Database(DatabaseAddress address, HikariDataSource pool, @Nullable EmbeddedH2 embedded) {
    this.address = address;
    this.pool = pool;
    this.embedded = embedded;
  }

  /** Connects; {@code h2Folder} is used only if the address is that of H2. */
  public static Database open(DatabaseAddress address, Path h2Folder, Role role)
      throws IOException {
    var config = new HikariConfig();
    EmbeddedH2 embedded = null;
    if (address.isEmbedded()) {
      embedded = EmbeddedH2.open(h2Folder, address, role);
      config.setJdbcUrl(embedded.url());
      config.setUsername(address.user());
      config.setPassword(address.password());
    } else {
      config.setDataSource(new Hosts(address, role));
    }
    config.setPoolName("database");
    config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    config.setMaximumPoolSize(MAX_CONNECTIONS);
    config.setMinimumIdle(role == Role.SERVER ? 2 : 1);
    config.setConnectionTimeout(CONNECT_MILLIS);
    config.setValidationTimeout(CONNECT_MILLIS / 3);
    try {
      return new Database(address, new HikariDataSource(config), embedded);
    } catch (RuntimeException e) {
      if (embedded != null) {
        embedded.close();
      }
      throw new DatabaseFailure(e);
    }
  }

  /** Goes on with what H2's file has, although it may lack changes that were acknowledged. */
  public static void accept(DatabaseAddress address, Path h2Folder) throws IOException {
    if (!address.isEmbedded()) {
      throw new Failure("Only H2 has a journal. This home's database needs no 'database accept'.");
    }
    EmbeddedH2.accept(h2Folder, address);
  }

  /** Runs the migrations that this database has not had. It may hold other programs' tables. */
  public void migrate() {
    if (embedded != null) {
      embedded.changeSchema(() -> migrate(pool, Dialect.H2));
    } else {
      // Not through the pool, since a server's statements time out.
      migrate(new Hosts(address, Role.COMMAND), Dialect.of(address.url()));
    }
  }

  private static void migrate(DataSource source, Dialect dialect) {
    try {
      Flyway flyway =
          Flyway.configure(Database.class.getClassLoader())
              .dataSource(source)
              .locations("classpath:dev/proxychain/server/schema")
              .failOnMissingLocations(true)
              .table("pc_schema_history")
              .baselineOnMigrate(true)
              .baselineVersion("0")
              .placeholders(dialect.placeholders())
              .load();
      // MariaDB keeps the part of a migration that ran, and Flyway a record that bars the next try.
      if (dialect == Dialect.MARIADB
          && Stream.of(flyway.info().all()).anyMatch(one -> one.getState().isFailed())) {
        flyway.repair();
      }
      flyway.migrate();
    } catch (FlywayException e) {
      throw new DatabaseFailure(e);
    }
  }

  /** Returns whether it is H2, which only one process can open. */
  public boolean isEmbedded() {
    return embedded != null;
  }

  /** Returns whether it is reached through a running server, and so ends when that stops. */
  public boolean isGuest() {
    return embedded != null && embedded.isGuest();
  }

  /** Returns whether other servers may run on it. */
  public boolean isShared() {
    return embedded == null;
  }

  /** Returns the end of a query that keeps its rows as they are until the transaction ends. */
  public String shareLock() {
    return (embedded != null ? Dialect.H2 : Dialect.of(address.url())).shareLock();
  }

  /** Runs statements that each see what was committed before them. They must change nothing. */
  public <T> T read(Function<Sql, T> work) {
    return connected(connection -> work.apply(new Sql(connection)));
  }

  /**
   * Runs one transaction, which is on disk when this returns and undone if the work throws or one
   * of its statements fails. It may change any rows, but not the schema.
   */
  public <T> T write(Function<Sql, T> work) {
    return connected(
        connection -> {
          var sql = new Sql(connection);
          connection.setAutoCommit(false);
          try {
            if (embedded != null) {
              sql.update(JournalHooks.BEGIN);
            }
            T result = work.apply(sql);
            sql.requireNoFailure();
            if (embedded != null) {
              sql.update(JournalHooks.COMMIT);
            } else {
              connection.commit();
            }
            return result;
          } catch (Throwable failure) {
            rollBack(connection);
            throw failure;
          }
        });
  }

  private <T> T connected(Work<T> work) {
    if (embedded != null) {
      embedded.reopenIfClosed(pool.getHikariPoolMXBean()::softEvictConnections);
    }
    Connection connection = connect();
    try {
      return work.on(connection);
    } catch (SQLException e) {
      throw noted(new DatabaseFailure(e));
    } catch (DatabaseFailure e) {
      throw noted(e);
    } finally {
      release(connection);
    }
  }

  private Connection connect() {
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      throw new DatabaseFailure(e);
    }
  }

  private DatabaseFailure noted(DatabaseFailure failure) {
    if (embedded != null && failure.isDamagedFile()) {
      embedded.distrust();
    }
    return failure;
  }

  // What has committed must not be reported as failed.
  private static void release(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      log.debug("A connection ended after its work", e);
    }
  }

  private void rollBack(Connection connection) {
    try {
      if (embedded != null) {
        new Sql(connection).update(JournalHooks.ROLLBACK);
      } else {
        connection.rollback();
      }
    } catch (SQLException | DatabaseFailure e) {
      log.debug("The transaction ends with its connection", e);
    }
  }

  /** Writes a zip of an H2 file with the rows of one moment, while others go on changing them. */
  public void copyTo(Path file) throws IOException {
    if (embedded == null) {
      throw new Failure("Only H2 is backed up this way. Use pg_dump or mariadb-dump.");
    }
    embedded.copyTo(file);
  }

  @Override
  public void close() {
    pool.close();
    if (embedded != null) {
      embedded.close();
    }
  }
}
