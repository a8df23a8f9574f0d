package dev.proxychain.server.internal.proxy;

import dev.proxychain.internal.sip.AccountIds;
import java.util.List;
import java.util.Set;

/** What one proxy may hold. Thread-safe. */
public final class Scope {
  private final String proxy;
  private final boolean homeOnly;
  private final Set<String> realms;
  private final String defaultRealm;

  public Scope(ProxyRecord proxy, String defaultRealm) {
    this.proxy = proxy.name();
    this.homeOnly = proxy.restriction().homeOnly();
    this.realms = Set.copyOf(proxy.restriction().realms());
    this.defaultRealm = defaultRealm;
  }

  /** Takes the realm's real name. */
  public boolean hasRealm(String name) {
    return realms.isEmpty() || realms.contains(name);
  }

  /** Returns whether the proxy may know that this account exists. */
  public boolean hasRealmOf(String accountId) {
    return hasRealm(
        AccountIds.isInDefaultRealm(accountId) ? defaultRealm : AccountIds.realmOf(accountId));
  }

  /** Returns whether the proxy may authenticate this account. */
  public boolean hasAccount(String accountId, List<String> homeProxies) {
    return hasRealmOf(accountId) && (!homeOnly || homeProxies.contains(proxy));
  }
}
