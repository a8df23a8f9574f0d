package dev.proxychain;

import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.verify.Inbound;
import org.jspecify.annotations.Nullable;

/** Decides whether an account that has been authenticated may use its request's From or To. */
final class Entitlement {
  private static final Verdict NOT_ENTITLED = new Verdict.Refused(403, "Address Not Allowed");

  private Entitlement() {}

  /**
   * @param scheme null for a trunk that its address authenticates
   */
  static Verdict verdict(
      Realms realms,
      Inbound inbound,
      Arrival arrival,
      CachedAccount account,
      @Nullable Scheme scheme,
      boolean retransmission) {
    boolean entitled = realms.owns(account.accountId(), account.profile(), inbound.subject());
    if (!entitled && (inbound.isRegister() || !needsNoOwnFrom(realms, inbound, arrival, account))) {
      return NOT_ENTITLED;
    }
    String address = entitled ? inbound.subjectUri() : null;
    return new Verdict.Accepted(
        new AuthenticatedUser(
            account,
            inbound.realm().name(),
            scheme,
            address,
            realms.readsAsAnothersNumber(inbound.subject(), account.accountId())),
        retransmission);
  }

  private static boolean needsNoOwnFrom(
      Realms realms, Inbound inbound, Arrival arrival, CachedAccount account) {
    SipUri from = inbound.subject();
    if (from.host().equals("anonymous.invalid") || (arrival.inKnownDialog && inbound.hasToTag())) {
      return true;
    }
    // A forwarded call may show anybody's number, but never another realm's extension.
    return realms.callerIdOf(account.accountId(), account.profile()) != NumberRange.NONE
        && (from.dialled().startsWith("+") || !realms.isOutside(inbound.realm(), from));
  }
}
