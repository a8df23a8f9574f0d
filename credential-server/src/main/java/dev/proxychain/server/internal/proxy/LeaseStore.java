package dev.proxychain.server.internal.proxy;

import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The Digest leases of each proxy, shared by all servers. Thread-safe, and every method blocks. */
public final class LeaseStore {
  // Ids keep up with the clock, so that a restored database does not use one again.
  private static final long ID_EPOCH = Instant.parse("2026-01-01T00:00:00Z").getEpochSecond();

  private final Database database;
  private final Clock clock;
  private final SecureRandom random = new SecureRandom();

  public LeaseStore(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Returns whether the next lease is due: none of these has over half of a lifetime left. */
  public boolean needsNext(List<Lease> leases, Duration lifetime) {
    long halfway = clock.instant().plus(lifetime.dividedBy(2)).getEpochSecond();
    return leases.stream().allMatch(lease -> lease.expiredAt(halfway));
  }

  /** Returns the proxy's unexpired leases, oldest first, after drawing the next if it is due. */
  public List<Lease> renewed(String proxy, Duration lifetime) {
    List<Lease> leases = unexpired(proxy);
    return needsNext(leases, lifetime)
        ? database.write(sql -> drawNext(sql, proxy, lifetime))
        : leases;
  }

  public List<Lease> unexpired(String proxy) {
    return database.read(sql -> unexpired(sql, proxy));
  }

  /** Returns a lease for a backup file. It is not stored, since no query may name it. */
  public Lease drawForBackup(String proxy, Instant expiry) {
    return database.write(sql -> draw(sql, proxy, lockLastId(sql, proxy), expiry));
  }

  private List<Lease> drawNext(Sql sql, String proxy, Duration lifetime) {
    int lastId = lockLastId(sql, proxy);
    // Another server may have drawn it while this one waited for the lock.
    if (needsNext(unexpired(sql, proxy), lifetime)) {
      Instant now = clock.instant();
      Lease lease = draw(sql, proxy, lastId, now.plus(lifetime));
      sql.update(
          "DELETE FROM pc_leases WHERE proxy = ? AND expiry <= ?", proxy, now.getEpochSecond());
      sql.update(
          "INSERT INTO pc_leases (proxy, id, prefix, expiry) VALUES (?, ?, ?, ?)",
          proxy,
          lease.id(),
          lease.prefix(),
          lease.expiry());
    }
    return unexpired(sql, proxy);
  }

  private static int lockLastId(Sql sql, String proxy) {
    return sql.first(
            "SELECT last_lease FROM pc_proxies WHERE name = ? AND NOT revoked FOR UPDATE",
            row -> row.getInt(1),
            proxy)
        .orElseThrow(() -> new Failure("The proxy " + proxy + " has just been revoked."));
  }

  private Lease draw(Sql sql, String proxy, int lastId, Instant expiry) {
    int id = Math.toIntExact(Math.max(lastId + 1L, clock.instant().getEpochSecond() - ID_EPOCH));
    sql.update("UPDATE pc_proxies SET last_lease = ? WHERE name = ?", id, proxy);
    return Lease.draw(id, expiry.getEpochSecond(), random);
  }

  private List<Lease> unexpired(Sql sql, String proxy) {
    List<Lease> leases =
        sql.list(
            "SELECT id, prefix, expiry FROM pc_leases WHERE proxy = ? AND expiry > ? ORDER BY id",
            row -> new Lease(row.getInt(1), row.getString(2), row.getLong(3)),
            proxy,
            clock.instant().getEpochSecond());
    return List.copyOf(leases.subList(Math.max(0, leases.size() - Wire.MAX_LEASES), leases.size()));
  }
}
