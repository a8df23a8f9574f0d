package dev.proxychain.server.internal.migration;

import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.account.BulkUpsert;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.account.User;
import java.util.HashMap;
import java.util.Map;

/** Counts what an import would do, and neither writes nor locks anything. */
final class DryRun {
  private final Accounts accounts;
  private final Merge merge;
  private final Map<String, User> batch = new HashMap<>();
  private long added;
  private long changed;
  private long unchanged;

  DryRun(Accounts accounts, Merge merge) {
    this.accounts = accounts;
    this.merge = merge;
  }

  void put(User user) {
    if (batch.size() == Accounts.PAGE) {
      flush();
    }
    batch.put(user.accountId(), user);
  }

  BulkUpsert.Totals flush() {
    Map<String, StoredAccount> found = accounts.find(batch.keySet());
    for (User given : batch.values()) {
      StoredAccount account = found.get(given.accountId());
      if (account == null) {
        added++;
      } else if (merge.apply(account.user(), given).equals(account.user())) {
        unchanged++;
      } else {
        changed++;
      }
    }
    batch.clear();
    return new BulkUpsert.Totals(added, changed, unchanged);
  }
}
