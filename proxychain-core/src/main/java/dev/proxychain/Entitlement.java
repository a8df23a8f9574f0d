package dev.proxychain;

import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.verify.InboundRequest;
import org.jspecify.annotations.Nullable;

/** Decides whether an account that has been authenticated may use its request's From or To. */
final class Entitlement {
  private static final Verdict NOT_ENTITLED = new Verdict.Refused(403, "Address Not Allowed");

  private Entitlement() {}

  /**
   * @param scheme null for a trunk that its address authenticates
   */
  static Verdict verdict(
      Authenticator server,
      InboundRequest inbound,
      Arrival arrival,
      CachedAccount account,
      @Nullable Scheme scheme,
      boolean retransmission) {
    Realms realms = server.claims.realms();
    boolean owns = realms.owns(account.accountId(), account.profile(), inbound.subject());
    var user =
        new AuthenticatedUser(
            account, inbound.realm().name(), scheme, owns ? inbound.subjectUri() : null, realms);
    boolean allowed =
        owns
            || (!inbound.isRegister() && needsNoOwnFrom(realms, inbound, arrival, account))
            || (!isAnotherRealms(realms, inbound)
                && server.addressPolicy.allows(user, inbound.subjectAddress(), inbound.request()));
    return allowed ? new Verdict.Accepted(user, retransmission) : NOT_ENTITLED;
  }

  private static boolean needsNoOwnFrom(
      Realms realms, InboundRequest inbound, Arrival arrival, CachedAccount account) {
    SipUri from = inbound.subject();
    if (from.host().equals("anonymous.invalid") || (arrival.inKnownDialog && inbound.hasToTag())) {
      return true;
    }
    return realms.callerIdOf(account.accountId(), account.profile()) != NumberRange.NONE
        && !isAnotherRealms(realms, inbound);
  }

  // A forwarded call may show anybody's number, but never another realm's extension.
  private static boolean isAnotherRealms(Realms realms, InboundRequest inbound) {
    return (inbound.isRegister() || !inbound.subject().dialled().startsWith("+"))
        && realms.isOutside(inbound.realm(), inbound.subject());
  }
}
