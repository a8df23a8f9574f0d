package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.digest.LeaseStates;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An issuer's reply to a {@link Query}. It has no room for an account key or an HA1.
 *
 * @param revision differs after any change to the account, also after removing and adding it
 * @param aliases the account's addresses besides its own
 */
public record Grant(
    String username,
    long revision,
    boolean allowsChain,
    boolean allowsDigest,
    List<String> aliases,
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
    BACKUP
  }

  /** The revision of a user who is unknown, disabled, or not for this proxy. */
  public static final long NO_ACCOUNT = 0;

  public Grant {
    aliases = List.copyOf(aliases);
  }

  public static Grant noAccount(String username) {
    return new Grant(
        username,
        NO_ACCOUNT,
        false,
        false,
        List.of(),
        null,
        null,
        LeaseStates.EMPTY,
        Origin.ROAMING);
  }

  /** Returns this grant, marked as being for one of the asking proxy's home users. */
  public Grant atHome() {
    return new Grant(
        username,
        revision,
        allowsChain,
        allowsDigest,
        aliases,
        chain,
        version1,
        states,
        Origin.HOME);
  }
}
