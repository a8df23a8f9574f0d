package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.digest.Lease;
import java.util.List;

/**
 * A proxy's request for one user's credentials.
 *
 * @param leases the leases to compute Digest states for; an issuer honours only the asker's own
 * @param held what the issuer may leave out
 * @param use of the chain that is being replaced
 */
public record Query(String accountId, Demand demand, List<Lease> leases, Held held, ChainUse use) {

  /** What the proxy has enough of already. It counts only if the account is at this revision. */
  public record Held(long revision, boolean chain, boolean version1, boolean states) {
    public static final Held NOTHING = new Held(Grant.NO_ACCOUNT, false, false, false);
  }

  /** Asks for everything. */
  public static Query fresh(String accountId, Demand demand, List<Lease> leases) {
    return new Query(accountId, demand, leases, Held.NOTHING, ChainUse.NONE);
  }
}
