package dev.proxychain.internal.directory;

import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The realms that one server serves, and what in them belongs to whom. The server's own hosts are
 * shared: to each realm's users they count as that realm, and to others as the default one.
 * Thread-safe.
 */
public final class Realms {
  /** Fewer digits are an extension or a short code, whatever a country's plan allows. */
  public static final int MIN_NATIONAL_DIGITS = 6;

  private final Directory directory;
  private final Set<String> ownHosts;
  private final String defaultHost;
  private final Realm defaultRealm;
  private final @Nullable DialPlan dialPlan;
  private final boolean servesAll;

  /**
   * @param dialPlan null to serve the default realm alone. An application that knows users only by
   *     name would take another realm's for its own.
   */
  public Realms(
      String defaultName,
      Collection<String> ownHosts,
      Directory directory,
      @Nullable DialPlan dialPlan) {
    this(defaultName, ownHosts, directory, dialPlan, dialPlan != null);
  }

  private Realms(
      String defaultName,
      Collection<String> ownHosts,
      Directory directory,
      @Nullable DialPlan dialPlan,
      boolean servesAll) {
    this.servesAll = servesAll;
    this.directory = directory;
    this.ownHosts =
        ownHosts.stream().map(Realm::comparable).collect(Collectors.toUnmodifiableSet());
    this.defaultHost = Realm.comparable(defaultName);
    this.defaultRealm =
        new Realm(Realm.requireName(defaultName, "realm"), true, host -> isAt(host, defaultName));
    this.dialPlan = dialPlan;
  }

  /** Returns one realm with no numbers. */
  public static Realms only(String name, Collection<String> hosts) {
    return new Realms(name, hosts, new Directory(), null);
  }

  /** Returns the same realms for a server with these hosts. */
  public Realms withHosts(Collection<String> hosts) {
    return new Realms(defaultRealm.name(), hosts, directory, dialPlan, servesAll);
  }

  /** Returns these realms for an application that tells their users apart. */
  public Realms servingAll() {
    return new Realms(defaultRealm.name(), ownHosts, directory, dialPlan, true);
  }

  private boolean isAt(String host, String realm) {
    String named = nameAt(host);
    return named == null ? ownHosts.contains(host) : named.equals(realm);
  }

  private @Nullable String nameAt(String host) {
    if (host.equals(defaultHost)) {
      return defaultRealm.name();
    }
    RealmSettings found = directory.realmAt(host);
    return found == null ? null : found.name();
  }

  public Directory directory() {
    return directory;
  }

  public Realm defaultRealm() {
    return defaultRealm;
  }

  /** Returns false if every request is sure to be the default realm's. */
  public boolean hasSeveral() {
    return servesAll && directory.hasRealms();
  }

  /** Returns the realm of this name, or null if it is not served. */
  public @Nullable Realm named(String name) {
    return name.equals(defaultRealm.name()) || (hasSeveral() && directory.realm(name) != null)
        ? realm(name)
        : null;
  }

  private Realm realm(String name) {
    return name.equals(defaultRealm.name())
        ? defaultRealm
        : new Realm(name, false, host -> isAt(host, name));
  }

  /** Returns an account's realm, even if that has been removed. */
  public Realm of(String accountId) {
    return AccountIds.isInDefaultRealm(accountId)
        ? defaultRealm
        : realm(AccountIds.realmOf(accountId));
  }

  /** Returns the realm whose name or domain this is, or null. A shared host is none's. */
  public @Nullable Realm withDomain(String host) {
    String name = nameAt(Realm.comparable(host));
    return name == null ? null : named(name);
  }

  /** Returns the realm that a user of {@code origin} means by a host, or null if it is foreign. */
  public @Nullable Realm at(String host, Realm origin) {
    return origin.hasHost(host) ? origin : withDomain(host);
  }

  public boolean hasHost(String host) {
    return at(host, defaultRealm) != null;
  }

  /** Returns whether the users of one realm may call the extensions of the other. */
  public boolean mayCall(Realm caller, Realm callee) {
    if (caller.equals(callee)) {
      return true;
    }
    RealmSettings settings = directory.realm(callee.name());
    return settings != null
        && (settings.callers().contains(caller.name())
            || settings.callers().contains(RealmSettings.ANY_CALLER));
  }

  /** Returns the limits in force for an account: its own, or else its realm's. None is unset. */
  public CallLimits limitsOf(String accountId, Profile profile) {
    RealmSettings settings =
        directory.realm(
            AccountIds.isInDefaultRealm(accountId)
                ? defaultRealm.name()
                : AccountIds.realmOf(accountId));
    return profile.limits().withDefaults(settings == null ? CallLimits.NONE : settings.limits());
  }

  /** Returns the number that an address dials in a realm, or {@link NumberRange#NONE}. */
  public long numberIn(SipUri address, Realm realm) {
    String dialled = address.dialled();
    if (dialled.length() < MIN_NATIONAL_DIGITS || dialled.startsWith("+")) {
      return NumberRange.numberIn(dialled);
    }
    RealmSettings settings = directory.realm(realm.name());
    return dialPlan == null
        ? NumberRange.NONE
        : dialPlan.numberOf(dialled, settings == null ? "" : settings.country());
  }

  /**
   * Returns the number in an address if an account owns it, or {@link NumberRange#NONE}. Many PBXs
   * and carriers leave out the plus.
   */
  public long ownedNumberIn(SipUri address, Realm realm) {
    if (!directory.hasNumbers()) {
      return NumberRange.NONE;
    }
    long number = numberIn(address, realm);
    if (directory.ownerOf(number) == null && address.user().length() >= MIN_NATIONAL_DIGITS) {
      number = NumberRange.numberIn("+" + address.dialled());
    }
    return directory.ownerOf(number) == null ? NumberRange.NONE : number;
  }

  /** Returns the number in an address if this account owns it, or {@link NumberRange#NONE}. */
  public long ownNumberIn(SipUri address, String accountId) {
    long number = ownedNumberIn(address, of(accountId));
    return accountId.equals(directory.ownerOf(number)) ? number : NumberRange.NONE;
  }

  /** Returns whether an address is the account's own, one of its numbers, or one of its aliases. */
  public boolean owns(String accountId, Profile profile, SipUri address) {
    Realm realm = of(accountId);
    return (realm.owns(AccountIds.nameOf(accountId), profile.aliases(), address)
            && !isOutside(realm, address))
        || ownNumberIn(address, accountId) != NumberRange.NONE;
  }

  /** Returns whether an address is in another realm, by its host or as one of its numbers. */
  public boolean isOutside(Realm realm, SipUri address) {
    if (directory.hasRealms()) {
      String named = nameAt(Realm.comparable(address.host()));
      if (named != null && !named.equals(realm.name())) {
        return true;
      }
    }
    return directory.hasNumbers() && isOutside(realm, NumberRange.numberIn(address.dialled()));
  }

  private boolean isOutside(Realm realm, long number) {
    String owner = directory.ownerOf(number);
    return owner != null && !of(owner).equals(realm);
  }

  /**
   * Returns the number to assert for an account in place of an address that it does not own, or
   * {@link NumberRange#NONE}. Only a proxy asserts, so only there does it stand in.
   */
  public long callerIdOf(String accountId, Profile profile) {
    return dialPlan == null || isOutside(of(accountId), profile.callerId())
        ? NumberRange.NONE
        : profile.callerId();
  }
}
