package dev.proxychain.proxy.locate;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.credential.Revisions;
import org.jspecify.annotations.Nullable;

/**
 * Who registered a phone or began a call: an account, for as long as it stays in the same hands.
 *
 * @param account its id; see {@link dev.proxychain.internal.sip.AccountIds}
 * @param epoch the account's at that time; see {@link Revisions}
 * @param alias the address that was registered, or empty if it is the account's own
 */
public record Owner(String account, int epoch, String alias) {
  /** The epoch in tokens and bindings that have none. */
  public static final int UNKNOWN_EPOCH = 0;

  public static final Owner NOBODY = new Owner("", UNKNOWN_EPOCH);

  public Owner(String account, int epoch) {
    this(account, epoch, "");
  }

  public static Owner of(@Nullable AuthenticatedUser user) {
    return user == null
        ? NOBODY
        : new Owner(accountOf(user).accountId(), Revisions.epochOf(accountOf(user).revision()));
  }

  private static CachedAccount accountOf(AuthenticatedUser user) {
    return Internals.get().accountOf(user);
  }
}
