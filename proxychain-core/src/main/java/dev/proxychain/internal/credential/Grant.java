package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import org.jspecify.annotations.Nullable;

/**
 * An issuer's reply to a {@link Query}. It has no room for an account key or an HA1.
 *
 * @param revision differs after any change to the account, also after removing and adding it
 */
public record Grant(
    String accountId,
    long revision,
    boolean allowsChain,
    boolean allowsDigest,
    Profile profile,
    @Nullable ChainCredential chain,
    @Nullable Version1Credential version1,
    LeaseStates states,
    Origin origin) {

  /** Where a grant came from, which decides how a proxy keeps it. */
  public enum Origin {
    /** An issuer, for a user who is at home at another proxy or at none. */
    ROAMING,
    /** An issuer, for one of this proxy's home users. */
    HOME,
    /** A backup file. */
    BACKUP,
    /** An issuer, for an account that exists but is disabled or not for this proxy. */
    WITHHELD
  }

  /** The revision of a user who is unknown, disabled, or not for this proxy. */
  public static final long NO_ACCOUNT = 0;

  public static Grant noAccount(String accountId) {
    return nothing(accountId, Origin.ROAMING);
  }

  /** Like {@link #noAccount}, and tells routing that the name is taken. */
  public static Grant withheld(String accountId) {
    return nothing(accountId, Origin.WITHHELD);
  }

  private static Grant nothing(String accountId, Origin origin) {
    return new Grant(
        accountId, NO_ACCOUNT, false, false, Profile.PLAIN, null, null, LeaseStates.EMPTY, origin);
  }

  /**
   * Returns what a proxy of the credential protocol's version 1 may have. It knows one realm, and
   * would admit an account from outside its sources.
   */
  public Grant forFirstProtocol() {
    if (revision == NO_ACCOUNT
        || !AccountIds.isInDefaultRealm(accountId)
        || !profile.sources().isEmpty()) {
      return noAccount(accountId);
    }
    return new Grant(
        accountId,
        revision,
        allowsChain,
        allowsDigest,
        Profile.withAliases(profile.aliases()),
        chain,
        version1,
        states,
        origin);
  }

  /** Returns this grant, marked as being for one of the asking proxy's home users. */
  public Grant atHome() {
    return new Grant(
        accountId,
        revision,
        allowsChain,
        allowsDigest,
        profile,
        chain,
        version1,
        states,
        Origin.HOME);
  }
}
