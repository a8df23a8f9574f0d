package dev.proxychain.proxy.routing;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.transport.Sender;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request may be forwarded.
 *
 * @param user who authenticated it, if anybody did
 * @param trusted whether it came from a trusted peer, whose assertions stand
 * @param targets at least one, most preferred first; a stateless proxy takes the first
 * @param forks whether to try the targets at once, or each only if the one before is out of order
 * @param dialog the dialog whose token it bore
 * @param dialogTokens those of our passes in the dialog that it makes now
 * @param loopMark recognises this request if it comes back unchanged
 * @param party whose {@link FairShare} of the tables it takes from
 */
public record Admission(
    TrustLevel level,
    @Nullable AuthenticatedUser user,
    Sender sender,
    boolean trusted,
    List<Target> targets,
    boolean forks,
    DialogTokens.@Nullable Hops dialog,
    List<String> dialogTokens,
    String loopMark,
    int party)
    implements RoutingDecision {
  /** The most branches of one request at once, over all proxies (RFC 5393 section 5). */
  public static final int MAX_BREADTH = 60;

  /** Returns the id of the account that authenticated it, or empty. */
  public String account() {
    return user == null ? "" : Internals.get().accountOf(user).accountId();
  }

  /** Returns whether nobody vouches for its sender. */
  public boolean isFromStranger() {
    return level == TrustLevel.INBOUND || level == TrustLevel.EXEMPT;
  }

  /** Returns whether this proxy, or another of its cluster, has filtered the request already. */
  public boolean isFiltered() {
    return isSpiral() || level == TrustLevel.CLUSTER;
  }

  /** Returns whether this proxy has admitted, cleaned and filtered the request once already. */
  public boolean isSpiral() {
    return sender.source().isLoopback();
  }
}
