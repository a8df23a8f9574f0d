package dev.proxychain.server.internal.account;

import static java.util.Objects.requireNonNull;

import dev.proxychain.server.internal.change.ChangeLog;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account store. Thread-safe, and every method blocks. A change is on disk when it returns. */
public final class Accounts {
  /** The accounts that a scan reads at a time. */
  public static final int PAGE = 1000;

  private final Database database;
  private final ChangeLog changes;
  private final AccountRows rows;

  public Accounts(Database database, ChangeLog changes, MasterKey key) {

    this.database = database;
    this.changes = changes;
    this.rows = new AccountRows(key);
  }

  /** Returns the statements, for use inside an edit. */
  public AccountRows rows() {
    return rows;
  }

  /**
   * Stores all the users that {@code source} puts or, if it throws, none.
   *
   * @param origin where they come from, for the audit log
   * @param merge given the stored user and the one put, returns the one to keep; it may run twice
   */
  public BulkUpsert.Totals upsert(
      String origin, BinaryOperator<User> merge, Consumer<BulkUpsert> source) {
    var result = new AtomicReference<BulkUpsert.Totals>();
    changes.edit(
        edit -> {
          var bulk = new BulkUpsert(rows, edit, merge);
          source.accept(bulk);
          BulkUpsert.Totals totals = bulk.flush();
          edit.audit(
              "user import",
              "%s: %d added, %d changed%s"
                  .formatted(origin, totals.added(), totals.changed(), bulk.remark()));
          result.set(totals);
        });
    return requireNonNull(result.get());
  }

  /** Looks up several accounts with one statement. */
  public Map<String, StoredAccount> find(Collection<String> accountIds) {
    return database.read(sql -> rows.find(sql, accountIds));
  }

  /**
   * Returns the next accounts of a scan, which starts at id 0 and ends with an empty page.
   *
   * @param homeProxy null for all accounts
   */
  public List<StoredAccount> page(@Nullable String homeProxy, long afterId, int limit) {
    return database.read(
        sql ->
            homeProxy == null
                ? rows.select(sql, "id > ? ORDER BY id LIMIT ?", afterId, limit)
                : homeUsers(sql, homeProxy, afterId, limit));
  }

  // H2 reads in an index's order only if the ordering starts as the index does.
  private List<StoredAccount> homeUsers(Sql sql, String proxy, long afterId, int limit) {
    List<StoredAccount> first =
        rows.select(
            sql,
            "home_proxy = ? AND id > ? ORDER BY home_proxy, id LIMIT ?",
            proxy,
            afterId,
            limit);
    long lastId = first.size() == limit ? first.get(limit - 1).id() : Long.MAX_VALUE;
    List<StoredAccount> others =
        rows.selectThrough(
            sql,
            "pc_other_homes",
            "proxy = ? AND account_id > ? AND account_id <= ? ORDER BY proxy, account_id LIMIT ?",
            proxy,
            afterId,
            lastId,
            limit);
    if (others.isEmpty()) {
      return first;
    }
    Map<Long, StoredAccount> merged = new TreeMap<>();
    Stream.concat(first.stream(), others.stream())
        .forEach(account -> merged.put(account.id(), account));
    return merged.values().stream().limit(limit).toList();
  }

  /** Like {@link #page}, for the accounts that have no secret, disabled ones too. */
  public List<StoredAccount> knownByAddress(long afterId, int limit) {
    return database.read(
        sql ->
            rows.selectThrough(
                sql,
                "pc_trunk_networks",
                "account_id > ? AND place = 0 ORDER BY account_id LIMIT ?",
                afterId,
                limit));
  }

  /** Visits all accounts, or a proxy's home users, a page at a time and oldest first. */
  public void scan(@Nullable String homeProxy, Consumer<List<StoredAccount>> visitor) {
    for (List<StoredAccount> page = page(homeProxy, 0, PAGE);
        !page.isEmpty();
        page = page(homeProxy, page.get(page.size() - 1).id(), PAGE)) {
      visitor.accept(page);
    }
  }

  public long countHomeUsers(String proxy) {
    return database.read(
        sql ->
            sql.number("SELECT COUNT(*) FROM pc_accounts WHERE home_proxy = ? AND enabled", proxy)
                + sql.number(
                    "SELECT COUNT(*) FROM pc_other_homes WHERE proxy = ? AND enabled", proxy));
  }
}
