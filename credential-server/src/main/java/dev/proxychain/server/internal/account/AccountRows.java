package dev.proxychain.server.internal.account;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.number.Numbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The statements on the accounts table, and on the tables that index it. Each write tells its edit
 * what to announce. The rules that need other rows are the caller's to check.
 */
public final class AccountRows {
  /**
   * An account's locked row, and what is to become of it.
   *
   * @param endsEpoch whether to end its bindings, whatever else changes
   */
  public record Update(StoredAccount before, User after, boolean endsEpoch) {
    /** Proxies end an account's bindings with its epoch, which so outlasts lesser changes. */
    public long revision(Edit edit) {
      User earlier = before.user();
      boolean sameHands =
          !endsEpoch
              && earlier.enabled() == after.enabled()
              && earlier.secrets().equals(after.secrets())
              && Sources.areSame(earlier.profile().sources(), after.profile().sources());
      return sameHands ? Revisions.amended(before.revision(), edit.revision()) : edit.revision();
    }

    private boolean changesOtherHomes() {
      return before.enabled() != after.enabled()
          || !before.homeProxies().equals(after.homeProxies());
    }
  }

  private final MasterKey key;

  AccountRows(MasterKey key) {
    this.key = key;
  }

  public Map<String, StoredAccount> find(Sql sql, Collection<String> accountIds) {
    return byId(sql, accountIds, "");
  }

  /** Like {@link #find}, and keeps others from changing the rows until the transaction ends. */
  public Map<String, StoredAccount> lock(Sql sql, Collection<String> accountIds) {
    return byId(sql, accountIds, " FOR UPDATE");
  }

  private Map<String, StoredAccount> byId(Sql sql, Collection<String> accountIds, String suffix) {
    Map<String, StoredAccount> found = new HashMap<>();
    for (List<String> some : Sql.batches(accountIds)) {
      select(sql, "username IN " + Sql.parameters(some.size()) + suffix, some.toArray())
          .forEach(account -> found.put(account.accountId(), account));
    }
    return found;
  }

  /**
   * Returns a realm's next accounts, oldest first.
   *
   * @param realm as in their ids
   * @param search a part of the name or of an alias, with no control character; empty for all
   */
  public List<StoredAccount> pageOfRealm(
      Sql sql, String realm, String search, long afterId, int limit) {
    String next = "realm = ? AND id > ? ORDER BY realm, id LIMIT ?";
    if (search.isEmpty()) {
      return select(sql, next, realm, afterId, limit);
    }
    String part = Sql.containing(search);
    // The pattern ends as an id does, so the text is not looked for in the realm's name.
    String inName = realm.isEmpty() ? part : AccountIds.of(part, "%");
    return select(
        sql,
        "(username%1$s OR aliases%1$s) AND ".formatted(Sql.LIKE) + next,
        inName,
        part,
        realm,
        afterId,
        limit);
  }

  /**
   * Returns the first ids that start with this text.
   *
   * @param realm as in their ids, or null for all realms
   */
  public List<String> idsStartingWith(Sql sql, @Nullable String realm, String start, int limit) {
    String select = "SELECT username FROM pc_accounts WHERE username >= ? ";
    Sql.Row<String> id = row -> row.getString(1);
    List<String> next =
        realm == null
            ? sql.list(select + "ORDER BY username LIMIT ?", id, start, limit)
            : sql.list(
                select + "AND realm = ? ORDER BY realm, username LIMIT ?", id, start, realm, limit);
    return next.stream().filter(found -> found.startsWith(start)).toList();
  }

  /**
   * Returns the next accounts that have aliases, oldest first.
   *
   * @param realm as in their ids, or null for all realms
   */
  public List<StoredAccount> pageWithAliases(
      Sql sql, @Nullable String realm, long afterId, int limit) {
    String next = "aliases <> '' AND id > ?";
    return realm == null
        ? select(sql, next + " ORDER BY id LIMIT ?", afterId, limit)
        : select(sql, next + " AND realm = ? ORDER BY realm, id LIMIT ?", afterId, realm, limit);
  }

  List<StoredAccount> select(Sql sql, String condition, Object... values) {
    return selectFrom(sql, "pc_accounts", condition, values);
  }

  /** Selects through a table that indexes the accounts. An outer join makes H2 start there. */
  List<StoredAccount> selectThrough(Sql sql, String index, String condition, Object... values) {
    return selectFrom(sql, index + " LEFT JOIN pc_accounts ON id = account_id", condition, values);
  }

  private List<StoredAccount> selectFrom(
      Sql sql, String tables, String condition, Object[] values) {
    return sql.list(
        "SELECT " + StoredAccount.COLUMNS + " FROM " + tables + " WHERE " + condition,
        row -> new StoredAccount(row, key),
        values);
  }

  /** Adds accounts, whose revision is the edit's. */
  public void insert(Edit edit, Collection<User> users) {
    edit.sql()
        .updateEach(
            "INSERT INTO pc_accounts (revision, enabled, home_proxy, other_homes, aliases, sources, caller_id,"
                + " contact, max_calls, calls_per_minute, secrets, realm, username) VALUES "
                + Sql.parameters(13),
            users,
            user -> columns(edit.revision(), user));
    insertOtherHomes(edit, users);
    for (User user : users) {
      TrunkNetworks.insert(edit, user);
      edit.addedAccount(user.accountId());
    }
  }

  public void update(Edit edit, Collection<Update> updates) {
    edit.sql()
        .updateEach(
            "UPDATE pc_accounts SET revision = ?, enabled = ?, home_proxy = ?, other_homes = ?, aliases = ?,"
                + " sources = ?, caller_id = ?, contact = ?, max_calls = ?, calls_per_minute = ?,"
                + " secrets = ?, realm = ? WHERE username = ?",
            updates,
            update -> columns(update.revision(edit), update.after()));
    List<Update> moved = updates.stream().filter(Update::changesOtherHomes).toList();
    deleteOtherHomes(edit, moved.stream().map(Update::before).toList());
    insertOtherHomes(edit, moved.stream().map(Update::after).toList());
    for (Update update : updates) {
      TrunkNetworks.delete(edit, update.before());
      TrunkNetworks.insert(edit, update.after());
      edit.changedAccount(update.after().accountId());
    }
  }

  /** Deletes locked accounts, and their numbers. */
  public void delete(Edit edit, Collection<StoredAccount> accounts) {
    for (List<StoredAccount> some : Sql.batches(accounts)) {
      Object[] ids = some.stream().map(StoredAccount::id).toArray();
      edit.sql().update("DELETE FROM pc_accounts WHERE id IN " + Sql.parameters(ids.length), ids);
      edit.sql()
          .update(
              "DELETE FROM pc_observed_use WHERE account_id IN " + Sql.parameters(ids.length), ids);
      Numbers.deleteOf(edit, some.stream().map(StoredAccount::accountId).toList());
    }
    deleteOtherHomes(edit, accounts);
    for (StoredAccount account : accounts) {
      TrunkNetworks.delete(edit, account);
      edit.changedAccount(account.accountId());
    }
  }

  private static void insertOtherHomes(Edit edit, Collection<User> users) {
    Map<String, User> byId = new HashMap<>();
    users.stream()
        .filter(user -> user.homeProxies().size() > 1)
        .forEach(user -> byId.put(user.accountId(), user));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (List<String> some : Sql.batches(byId.keySet())) {
      for (Map.Entry<String, Long> id :
          edit.sql()
              .list(
                  "SELECT username, id FROM pc_accounts WHERE username IN "
                      + Sql.parameters(some.size()),
                  row -> Map.entry(row.getString(1), row.getLong(2)),
                  some.toArray())) {
        User user = requireNonNull(byId.get(id.getKey()));
        others(user.homeProxies())
            .forEach(proxy -> rows.add(Sql.values(proxy, id.getValue(), user.enabled())));
      }
    }
    edit.sql()
        .updateEach(
            "INSERT INTO pc_other_homes (proxy, account_id, enabled) VALUES (?, ?, ?)",
            rows,
            row -> row);
  }

  private static void deleteOtherHomes(Edit edit, Collection<StoredAccount> accounts) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (StoredAccount account : accounts) {
      others(account.homeProxies()).forEach(proxy -> rows.add(Sql.values(proxy, account.id())));
    }
    edit.sql()
        .updateEach(
            "DELETE FROM pc_other_homes WHERE proxy = ? AND account_id = ?", rows, row -> row);
  }

  private static List<String> others(List<String> homeProxies) {
    return homeProxies.isEmpty() ? homeProxies : homeProxies.subList(1, homeProxies.size());
  }

  private @Nullable Object[] columns(long revision, User user) {
    Profile profile = user.profile();
    String sources = profile.sources().stream().map(Cidr::text).collect(Collectors.joining(" "));
    return Sql.values(
        revision,
        user.enabled(),
        user.homeProxies().isEmpty() ? null : user.homeProxies().get(0),
        String.join(" ", others(user.homeProxies())),
        String.join(" ", profile.aliases()),
        sources,
        profile.callerId(),
        profile.contact(),
        profile.limits().maxCalls(),
        profile.limits().callsPerMinute(),
        key.seal(user.accountId(), sources, user.secrets()),
        user.realm(),
        user.accountId());
  }
}
