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
  public @Nullable CachedAccount get(String username) {
    CachedAccount account = known.touch(username);
    return account != null ? account : unknown.get(username);
  }

  @Override
  public @Nullable CachedAccount peek(String username) {
    CachedAccount account = known.get(username);
    return account != null ? account : unknown.get(username);
  }

  @Override
  public void put(CachedAccount account) {
    (account.exists() ? known : unknown).put(account.username(), account);
    (account.exists() ? unknown : known).remove(account.username());
  }

  @Override
  public void remove(String username) {
    known.remove(username);
    unknown.remove(username);
  }

  @Override
  public void clear() {
    known.clear();
    unknown.clear();
  }
}
