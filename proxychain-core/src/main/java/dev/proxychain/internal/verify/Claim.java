package dev.proxychain.internal.verify;

import dev.proxychain.Scheme;
import dev.proxychain.internal.credential.CachedAccount;
import org.jspecify.annotations.Nullable;

/** A request's well-formed credentials for our realm, not yet checked. */
public interface Claim {
  Scheme scheme();

  /** Returns the account's name. */
  String username();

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
   * Returns whether success needs a version 2 challenge. Whoever has one can guess offline, so
   * throttling such a success would slow nobody but the real user.
   */
  default boolean spendsChain() {
    return false;
  }
}
