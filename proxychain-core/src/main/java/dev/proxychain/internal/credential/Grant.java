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
    LeaseStates states) {

  /** The revision of a user who is unknown, disabled, or not for this proxy. */
  public static final long NO_ACCOUNT = 0;

  public Grant {
    aliases = List.copyOf(aliases);
  }

  public static Grant noAccount(String username) {
    return new Grant(username, NO_ACCOUNT, false, false, List.of(), null, null, LeaseStates.EMPTY);
  }
}
