package dev.proxychain.internal.credential;

import org.jspecify.annotations.Nullable;

/**
 * Where a {@link CredentialCache} keeps its accounts. An implementation is bounded and thread-safe,
 * and does not let accounts that do not {@linkplain CachedAccount#exists exist} evict those that
 * do.
 */
public interface AccountTable {
  /** Looks up an account for a request, which counts as a use of it. */
  @Nullable CachedAccount get(String accountId);

  /** Looks up an account for housekeeping. */
  @Nullable CachedAccount peek(String accountId);

  /** Stores an account in place of any other of that name. */
  void put(CachedAccount account);

  void remove(String accountId);

  void clear();
}
