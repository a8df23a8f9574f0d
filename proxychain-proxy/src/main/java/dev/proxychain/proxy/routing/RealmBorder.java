package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.verify.RealmChoice;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Trunks;
import dev.proxychain.proxy.message.HeaderName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tells which realm a request is from when no account says so, and keeps it within that. */
final class RealmBorder {
  private final Realms realms;
  private final Peers peers;
  private final Trunks trunks;

  RealmBorder(ProxyConfig config, Trunks trunks) {
    this.realms = config.realms();
    this.peers = config.peers();
    this.trunks = trunks;
  }

  /** Returns the realm whose routes apply, and in which a number or a shared host is read. */
  Realm originOf(RequestContext context) throws MalformedException {
    if (!realms.hasSeveral()) {
      return realms.defaultRealm();
    }
    if (context.trusted() || context.sender().source().isLoopback()) {
      List<Realm> own = realmsOfUpstream(context);
      return Stream.of(context.target(), context.to(), context.from())
          .map(address -> realms.withDomain(address.host()))
          .filter(realm -> realm != null && (own.isEmpty() || own.contains(realm)))
          .findFirst()
          .orElse(own.isEmpty() ? realms.defaultRealm() : own.get(0));
    }
    // A stateless CANCEL must take the way of its INVITE.
    DirectoryEntry.Trunk trunk = trunks.at(context.sender());
    return trunk != null && realms.withDomain(context.from().host()) == null
        ? realms.of(trunk.accountId())
        : RealmChoice.of(
            context.request(),
            context.request().is("REGISTER") ? context.to() : context.from(),
            realms);
  }

  /** A realm that is not served here still confines its upstream, which then reaches nobody. */
  private List<Realm> realmsOfUpstream(RequestContext context) {
    List<String> names = peers.realmsOf(context.sender());
    return names.isEmpty()
        ? List.of()
        : names.stream()
            .map(
                name ->
                    requireNonNullElse(
                        realms.withDomain(name), new Realm(name, false, host -> false)))
            .toList();
  }

  /** Returns whether a request with no account may reach the extensions of this realm. */
  boolean mayReach(RequestContext context, Realm origin, Realm callee) {
    if (!context.trusted()) {
      return realms.mayCall(origin, callee);
    }
    List<Realm> own = realmsOfUpstream(context);
    return own.isEmpty() || own.stream().anyMatch(realm -> realms.mayCall(realm, callee));
  }

  /** Returns whether what the sender asserts stands. A realm's upstream speaks for no other. */
  boolean mayAssert(RequestContext context) throws MalformedException {
    List<Realm> own = context.trusted() ? realmsOfUpstream(context) : List.of();
    if (own.isEmpty()) {
      return context.trusted();
    }
    for (HeaderName name :
        List.of(
            HeaderName.P_ASSERTED_IDENTITY,
            HeaderName.P_PREFERRED_IDENTITY,
            HeaderName.REMOTE_PARTY_ID)) {
      for (NameAddress asserted : NameAddress.parseAll(context.request().headers(name))) {
        SipUri address = SipUri.parse(asserted.uri());
        if (own.stream().allMatch(realm -> realms.isOutside(realm, address))) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Returns the accounts that one of a dialog's addresses may stand for. A token has only a mark of
   * its account, to tell which it is.
   */
  List<String> accountsAt(SipUri address, RequestContext context) {
    List<String> accounts = new ArrayList<>(2);
    for (SipUri named :
        realms.hasSeveral() ? List.of(address, context.from(), context.to()) : List.<SipUri>of()) {
      Realm realm = realms.withDomain(named.host());
      if (realm != null) {
        addAccountsAt(address, realm, accounts);
      }
    }
    addAccountsAt(address, realms.defaultRealm(), accounts);
    return accounts;
  }

  private void addAccountsAt(SipUri address, Realm realm, List<String> accounts) {
    String named = realm.idOf(address.user());
    if (!accounts.contains(named)) {
      accounts.add(named);
      String owner = realms.directory().ownerOf(realms.ownedNumberIn(address, realm));
      if (owner != null && !accounts.contains(owner)) {
        accounts.add(owner);
      }
    }
  }
}
