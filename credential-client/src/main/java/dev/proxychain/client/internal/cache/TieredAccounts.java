package dev.proxychain.client.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.proxychain.internal.credential.AccountTable;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.internal.table.RecentMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Three tables that cannot evict from each other: home users, who stay; other users, of whom the
 * most frequent stay; and names that have no account. Thread-safe, with one writer at a time.
 */
public final class TieredAccounts implements AccountTable {
  private static final Logger LOG = LoggerFactory.getLogger(TieredAccounts.class);
  // With the states of two leases, as during a rotation.
  private static final int BYTES_PER_USER = 400;
  private static final long BYTES_FOR_THE_REST = 128L << 20;

  /** The most home users that are kept for good. Any more are cached like roaming users. */
  static final long MAX_HOME_USERS =
      Math.min(
          10_000_000, Math.max(Heap.part(4), Heap.part(1) - BYTES_FOR_THE_REST) / BYTES_PER_USER);

  /** The most names without an account that are remembered. */
  public static final int MAX_UNKNOWN = 20_000;

  private final Map<String, CachedAccount> home = new ConcurrentHashMap<>();
  private final Cache<String, CachedAccount> roaming;
  private final RecentMap<String, CachedAccount> unknown = new RecentMap<>(MAX_UNKNOWN);
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private boolean warned;

  public TieredAccounts(int roamingCapacity) {
    this.roaming =
        Caffeine.newBuilder().maximumSize(roamingCapacity).executor(Runnable::run).build();
  }

  @Override
  public @Nullable CachedAccount get(String accountId) {
    CachedAccount account = home.get(accountId);
    if (account == null) {
      account = roaming.getIfPresent(accountId);
    }
    if (account == null) {
      account = unknown.get(accountId);
    }
    (account == null ? misses : hits).increment();
    return account;
  }

  @Override
  public @Nullable CachedAccount peek(String accountId) {
    CachedAccount account = home.get(accountId);
    if (account == null) {
      account = roaming.policy().getIfPresentQuietly(accountId);
    }
    return account != null ? account : unknown.get(accountId);
  }

  @Override
  public void put(CachedAccount account) {
    String accountId = account.accountId();
    remove(accountId);
    if (!account.exists()) {
      unknown.put(accountId, account);
    } else if (account.isHome() && home.size() < MAX_HOME_USERS) {
      home.put(accountId, account);
    } else {
      roaming.put(accountId, account);
      if (account.isHome() && !warned) {
        warned = true;
        LOG.warn(
            "Only {} home users stay loaded; the rest are fetched on demand. Raise -Xmx, or move"
                + " users to another proxy.",
            MAX_HOME_USERS);
      }
    }
  }

  @Override
  public void remove(String accountId) {
    home.remove(accountId);
    roaming.invalidate(accountId);
    unknown.remove(accountId);
  }

  @Override
  public void clear() {
    home.clear();
    roaming.invalidateAll();
    unknown.clear();
  }

  public void forgetUnknown() {
    unknown.clear();
  }

  /** Returns the accounts that exist. It copies nothing, and bears with changes on its way. */
  Stream<CachedAccount> all() {
    return Stream.concat(home.values().stream(), roaming.asMap().values().stream());
  }

  public long hits() {
    return hits.sum();
  }

  public long misses() {
    return misses.sum();
  }

  public long homeUsers() {
    return home.size();
  }

  public long roamingUsers() {
    return roaming.estimatedSize();
  }

  public long credentialsLeft(long nowMillis) {
    return all().mapToLong(account -> account.remaining(nowMillis)).sum();
  }
}
