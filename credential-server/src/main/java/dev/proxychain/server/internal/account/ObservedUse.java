package dev.proxychain.server.internal.account;

import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** How many requests a day each account makes at each proxy, for sizing backup chains. */
public final class ObservedUse {
  /** The most observations that wait to be saved. Past that, new ones are dropped. */
  private static final int MAX_UNSAVED = 100_000;

  // A few requests close together say little about a whole day.
  private static final long MIN_SECONDS = Duration.ofHours(1).toSeconds();

  private record Key(long accountId, String proxy) {}

  private final Database database;
  private final Map<Key, Integer> unsaved = new ConcurrentHashMap<>();

  public ObservedUse(Database database) {
    this.database = database;
  }

  /** Notes the use that a proxy reported. Thread-safe, and does not block. */
  public void observe(String proxy, StoredAccount account, ChainUse use) {
    if (use.spent() > 0 && unsaved.size() < MAX_UNSAVED) {
      long perDay =
          use.spent() * Duration.ofDays(1).toSeconds() / Math.max(MIN_SECONDS, use.seconds());
      unsaved.put(new Key(account.id(), proxy), (int) perDay);
    }
  }

  /** Replaces the stored rates with those noted since the last time. */
  public void save() {
    Map<Key, Integer> rates = Map.copyOf(unsaved);
    if (rates.isEmpty()) {
      return;
    }
    // In one order on every server, so that two of them cannot deadlock.
    List<Key> keys =
        rates.keySet().stream()
            .sorted(Comparator.comparingLong(Key::accountId).thenComparing(Key::proxy))
            .toList();
    database.write(
        sql -> {
          sql.updateEach(
              "DELETE FROM pc_observed_use WHERE account_id = ? AND proxy = ?",
              keys,
              key -> Sql.values(key.accountId(), key.proxy()));
          sql.updateEach(
              "INSERT INTO pc_observed_use (account_id, proxy, requests_per_day) VALUES (?, ?, ?)",
              keys,
              key -> Sql.values(key.accountId(), key.proxy(), rates.get(key)));
          return keys;
        });
    rates.forEach(unsaved::remove);
  }

  /** Returns the known rates, by account id, for one page of a scan. */
  public Map<Long, Integer> requestsPerDay(String proxy, List<StoredAccount> page) {
    return database
        .read(
            sql ->
                sql.list(
                    "SELECT account_id, requests_per_day FROM pc_observed_use"
                        + " WHERE account_id BETWEEN ? AND ? AND proxy = ?",
                    row -> Map.entry(row.getLong(1), row.getInt(2)),
                    page.get(0).id(),
                    page.get(page.size() - 1).id(),
                    proxy))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
