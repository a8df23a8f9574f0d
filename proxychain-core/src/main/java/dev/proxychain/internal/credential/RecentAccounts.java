package dev.proxychain.internal.credential;

import dev.proxychain.internal.table.RecentMap;
import org.jspecify.annotations.Nullable;

/** An account table that needs no cache library. It keeps the accounts used most recently. */
public final class RecentAccounts implements AccountTable {
  private static final int MAX_UNKNOWN = 10_000;

  private final RecentMap<String, CachedAccount> known;
  private final RecentMap<String, CachedAccount> unknown = new RecentMap<>(MAX_UNKNOWN);

  public RecentAccounts(int capacity) {
    this.known = new RecentMap<>(capacity);
  }

  @Override
  public @Nullable CachedAccount get(String accountId) {
    CachedAccount account = known.touch(accountId);
    return account != null ? account : unknown.get(accountId);
  }

  @Override
  public @Nullable CachedAccount peek(String accountId) {
    CachedAccount account = known.get(accountId);
    return account != null ? account : unknown.get(accountId);
  }

  @Override
  public void put(CachedAccount account) {
    (account.exists() ? known : unknown).put(account.accountId(), account);
    (account.exists() ? unknown : known).remove(account.accountId());
  }

  @Override
  public void remove(String accountId) {
    known.remove(accountId);
    unknown.remove(accountId);
  }

  @Override
  public void clear() {
    known.clear();
    unknown.clear();
  }
}
