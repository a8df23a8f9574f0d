package dev.proxychain.internal.verify;

import dev.proxychain.Scheme;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.sip.AccountIds;
import org.jspecify.annotations.Nullable;

/** A request's well-formed credentials for our realm, not yet checked. */
public interface Claim {
  Scheme scheme();

  /** Returns the {@linkplain AccountIds id} of the account. */
  String accountId();

  /** Checks the credentials, and spends their token in the same step if they are right. */
  Check check(CachedAccount account, long nowMillis);

  /** Returns the result if it is the same for every account, so that none need be fetched. */
  default @Nullable Check checkWithoutAccount() {
    return null;
  }

  /** Returns a challenge that what is cached could serve, for when no issuer answers. */
  default @Nullable Check fallback(CachedAccount account, long nowMillis) {
    return null;
  }

  /** Returns whether the sender has shown that it received our challenge at its address. */
  default boolean provesSource() {
    return false;
  }

  /**
   * Returns whether this answers a version 2 challenge of the live chain, and spends nothing.
   * Whoever has such a challenge can guess offline, so a limit would slow only the real user.
   */
  default boolean fitsLiveChain(CachedAccount account, long nowMillis) {
    return false;
  }
}
