package dev.proxychain.proxy.routing;

import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.transport.Listeners;
import java.util.ArrayList;
import java.util.List;

/**
 * What routing needs to know of a proxy: its names, its listeners and its peers.
 *
 * @param realms with the operator's domains and the listeners' hosts
 * @param allowsInbound whether other domains may reach registered phones
 */
public record ProxyConfig(Realms realms, Listeners listeners, Peers peers, boolean allowsInbound) {

  /** Returns whether the URI names this proxy, and not another port of its host. */
  public boolean isSelf(SipUri uri) {
    return realms.hasHost(uri.host()) && listeners.hasPort(uri.port());
  }

  /** Returns an account's own address of record. */
  public String addressOf(String accountId) {
    return addressIn(realms.of(accountId), AccountIds.nameOf(accountId));
  }

  public static String addressIn(Realm realm, String user) {
    return "sip:" + SipUri.escapeUser(user) + "@" + realm.name();
  }

  /** Returns the one spelling of an address: no port, no parameters, and the realm's own name. */
  public static String spelling(SipUri uri, Realm realm) {
    if (isIn(realm, uri)) {
      return addressIn(realm, uri.user());
    }
    return uri.isSip()
        ? "sip:" + SipUri.escapeUser(uri.user()) + "@" + uri.host()
        : uri.scheme() + ":" + uri.user();
  }

  /** Returns the key of an address's bindings. Each realm has its own for a foreign address. */
  public static String addressOfRecord(SipUri uri, Realm realm) {
    String address = spelling(uri, realm);
    return realm.isDefault() || isIn(realm, uri) ? address : address + ";realm=" + realm.name();
  }

  private static boolean isIn(Realm realm, SipUri uri) {
    return uri.isSip()
        ? realm.hasHost(uri.host())
        : uri.scheme().equals("tel") && uri.user().startsWith("+");
  }

  /** Returns the addresses of record of those aliases that can be read. */
  public List<String> addressesOf(List<String> aliases, String accountId) {
    List<String> addresses = new ArrayList<>(aliases.size());
    for (String alias : aliases) {
      try {
        addresses.add(addressOfRecord(SipUri.parse(alias), realms.of(accountId)));
      } catch (MalformedException e) {
        // It entitles to nothing; the others still count.
      }
    }
    return List.copyOf(addresses);
  }
}
