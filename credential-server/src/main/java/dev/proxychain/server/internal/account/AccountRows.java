package dev.proxychain.server.internal.account;

import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements on the accounts table. Each write tells its edit what to announce. */
final class AccountRows {
  /** An account's row, and what is to become of it. */
  record Update(StoredAccount before, User after) {
    /** Proxies end an account's bindings with its epoch, which so outlasts lesser changes. */
    long revision(Edit edit) {
      boolean sameHands =
          before.enabled() == after.enabled() && before.user().secrets().equals(after.secrets());
      return sameHands ? Revisions.amended(before.revision(), edit.revision()) : edit.revision();
    }
  }

  private final MasterKey key;

  AccountRows(MasterKey key) {
    this.key = key;
  }

  Map<String, StoredAccount> find(Sql sql, Collection<String> names) {
    return byName(sql, names, "");
  }

  /** Like {@link #find}, and keeps others from changing the rows until the transaction ends. */
  Map<String, StoredAccount> lock(Sql sql, Collection<String> names) {
    return byName(sql, names, " FOR UPDATE");
  }

  private Map<String, StoredAccount> byName(Sql sql, Collection<String> names, String suffix) {
    Map<String, StoredAccount> found = new HashMap<>();
    if (!names.isEmpty()) {
      select(sql, "username IN " + Sql.parameters(names.size()) + suffix, names.toArray())
          .forEach(account -> found.put(account.username(), account));
    }
    return found;
  }

  List<StoredAccount> select(Sql sql, String condition, Object... values) {
    return sql.list(
        StoredAccount.SELECT + " WHERE " + condition, row -> new StoredAccount(row, key), values);
  }

  void insert(Edit edit, Collection<User> users) {
    edit.sql()
        .updateEach(
            "INSERT INTO pc_accounts (revision, enabled, home_proxy, aliases, secrets, username)"
                + " VALUES (?, ?, ?, ?, ?, ?)",
            users,
            user -> columns(edit.revision(), user));
    users.forEach(user -> edit.addedAccount(user.name()));
  }

  void update(Edit edit, Collection<Update> updates) {
    edit.sql()
        .updateEach(
            "UPDATE pc_accounts SET revision = ?, enabled = ?, home_proxy = ?, aliases = ?,"
                + " secrets = ? WHERE username = ?",
            updates,
            update -> columns(update.revision(edit), update.after()));
    updates.forEach(update -> edit.changedAccount(update.after().name()));
  }

  void delete(Edit edit, StoredAccount account) {
    edit.sql().update("DELETE FROM pc_accounts WHERE id = ?", account.id());
    edit.sql().update("DELETE FROM pc_observed_use WHERE account_id = ?", account.id());
    edit.changedAccount(account.username());
  }

  private @Nullable Object[] columns(long revision, User user) {
    return Sql.values(
        revision,
        user.enabled(),
        user.homeProxy(),
        String.join(" ", user.aliases()),
        key.seal(user.name(), user.secrets()),
        user.name());
  }
}
