package dev.proxychain.server.internal.cluster;

import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The servers that run on a database, or lately did. Thread-safe, and every method blocks. */
public final class Servers {
  private static final Duration RETENTION = Duration.ofDays(1);
  private static final String COLUMNS =
      "id, name, started_at, seen_at, stopped, problem, proxies, expiry, admin_expiry";

  private final Database database;

  public Servers(Database database) {
    this.database = database;
  }

  /** Returns all but the one with this id. */
  public List<ServerRecord> others(long id) {
    return database.read(
        sql ->
            sql.list(
                "SELECT " + COLUMNS + " FROM pc_servers WHERE id <> ? ORDER BY id",
                Servers::read,
                id));
  }

  /** Stores a server's row, and forgets the processes that it replaced and those long gone. */
  public void report(ServerRecord own) {
    List<ServerRecord> outdated =
        Stream.concat(
                others(own.id()).stream().filter(other -> isOutdated(other, own)), Stream.of(own))
            .toList();
    database.write(
        sql -> {
          sql.updateEach(
              "DELETE FROM pc_servers WHERE id = ?", outdated, server -> Sql.values(server.id()));
          sql.update(
              "INSERT INTO pc_servers (" + COLUMNS + ") VALUES " + Sql.parameters(9),
              own.id(),
              own.name(),
              own.started().getEpochSecond(),
              own.seen().getEpochSecond(),
              own.stopped(),
              own.problem(),
              own.proxies(),
              own.expiry().getEpochSecond(),
              own.adminExpiry() == null ? 0L : own.adminExpiry().getEpochSecond());
          return own;
        });
  }

  private static boolean isOutdated(ServerRecord other, ServerRecord own) {
    boolean replaced = other.name().equals(own.name()) && !other.seen().isAfter(own.started());
    return !other.isRunning(own.seen())
        && (replaced || other.seen().plus(RETENTION).isBefore(own.seen()));
  }

  private static ServerRecord read(ResultSet row) throws SQLException {
    return new ServerRecord(
        row.getLong(1),
        row.getString(2),
        Instant.ofEpochSecond(row.getLong(3)),
        Instant.ofEpochSecond(row.getLong(4)),
        row.getBoolean(5),
        row.getString(6),
        row.getInt(7),
        Instant.ofEpochSecond(row.getLong(8)),
        row.getLong(9) == 0 ? null : Instant.ofEpochSecond(row.getLong(9)));
  }
}
