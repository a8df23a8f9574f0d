package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.transport.Listeners;

/**
 * What routing needs to know of a proxy: its names, its listeners and its peers.
 *
 * @param realm with the operator's domains and the listeners' hosts
 * @param allowsInbound whether other domains may reach registered phones
 */
public record ProxyConfig(Realm realm, Listeners listeners, Peers peers, boolean allowsInbound) {

  /** Returns whether the URI names this proxy, and not another port of its host. */
  public boolean isSelf(SipUri uri) {
    return realm.hasHost(uri.host()) && listeners.hasPort(uri.port());
  }

  /** Returns an account's own address of record. */
  public String addressOf(String account) {
    return "sip:" + SipUri.escapeUser(account) + "@" + realm.name();
  }

  /** Returns the one spelling of an address of record: no port, no parameters, our realm's name. */
  public String addressOfRecord(SipUri uri) {
    if (uri.isSip()) {
      String host = realm.hasHost(uri.host()) ? realm.name() : uri.host();
      return "sip:" + SipUri.escapeUser(uri.user()) + "@" + host;
    }
    return uri.scheme().equals("tel") && uri.user().startsWith("+")
        ? "sip:" + SipUri.escapeUser(uri.user()) + "@" + realm.name()
        : uri.scheme() + ":" + uri.user();
  }
}
