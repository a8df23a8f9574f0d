package dev.proxychain.server.internal.account;

import static java.util.Objects.requireNonNull;

import dev.proxychain.server.internal.change.Edit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Adds or updates any number of accounts in one transaction, in constant memory. An account that
 * would stay as it is keeps its revision, so repeating an upsert revokes nothing.
 */
public final class BulkUpsert {
  /** What an upsert did. */
  public record Totals(long added, long changed, long unchanged) {}

  private static final int BATCH = 500;

  private final AccountRows rows;
  private final Edit edit;
  private final BinaryOperator<User> merge;
  private final Map<String, User> batch = new LinkedHashMap<>();
  private String remark = "";
  private long offered;
  private long added;
  private long changed;

  BulkUpsert(AccountRows rows, Edit edit, BinaryOperator<User> merge) {
    this.rows = rows;
    this.edit = edit;
    this.merge = merge;
  }

  /** Returns the edit, for what must commit with the accounts. */
  public Edit edit() {
    return edit;
  }

  /** Sets the end of the audit entry, which says what else the edit did. */
  public void remark(String text) {
    remark = text;
  }

  String remark() {
    return remark;
  }

  /** Adds the user, or merges it into the account of that id, even one that was just put. */
  public void put(User user) {
    if (batch.size() == BATCH || batch.containsKey(user.accountId())) {
      flush();
    }
    batch.put(user.accountId(), user);
    offered++;
  }

  /** Writes what is still buffered, and returns the totals so far. */
  public Totals flush() {
    Map<String, StoredAccount> stored = rows.find(edit.sql(), batch.keySet());
    // Locking costs a write, so only rows that differ are locked, and then read again.
    List<String> differing =
        updatesTo(stored.values()).stream().map(update -> update.after().accountId()).toList();
    List<AccountRows.Update> updates = updatesTo(rows.lock(edit.sql(), differing).values());
    List<User> inserts =
        batch.values().stream().filter(user -> !stored.containsKey(user.accountId())).toList();
    rows.update(edit, updates);
    rows.insert(edit, inserts);
    changed += updates.size();
    added += inserts.size();
    batch.clear();
    return new Totals(added, changed, offered - added - changed);
  }

  private List<AccountRows.Update> updatesTo(Collection<StoredAccount> accounts) {
    List<AccountRows.Update> updates = new ArrayList<>();
    for (StoredAccount account : accounts) {
      User before = account.user();
      User after = merge.apply(before, requireNonNull(batch.get(before.accountId())));
      if (!after.equals(before)) {
        updates.add(new AccountRows.Update(account, after, false));
      }
    }
    return updates;
  }
}
