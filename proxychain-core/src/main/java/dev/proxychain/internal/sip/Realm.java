package dev.proxychain.internal.sip;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A realm, the hosts that count as it, and which addresses in it belong to an account. */
public final class Realm {
  private final String name;
  private final boolean isDefault;
  private final Predicate<String> hosts;

  /** Creates the default realm, with fixed domains. */
  public Realm(String name, Collection<String> domains) {
    this(
        requireName(name, "realm"),
        true,
        Stream.concat(Stream.of(name), domains.stream())
                .map(Realm::comparable)
                .collect(toUnmodifiableSet())
            ::contains);
  }

  /**
   * @param hosts is given {@link #comparable} ones
   */
  public Realm(String name, boolean isDefault, Predicate<String> hosts) {
    this.name = name;
    this.isDefault = isDefault;
    this.hosts = hosts;
  }

  /** Checks a user, realm or proxy name that an application or an operator supplied. */
  public static String requireName(String name, String what) {
    if (name.isEmpty()
        || name.length() > AuthHeader.MAX_NAME_LENGTH
        || Syntax.hasControlCharacter(name)) {
      throw new IllegalArgumentException(
          "A %s must have 1 to %d characters, and no control character"
              .formatted(what, AuthHeader.MAX_NAME_LENGTH));
    }
    return name;
  }

  /** "Example.com." and "example.com" are one host, and so are "[::1]" and "::1". */
  public static String comparable(String host) {
    String lowered = Syntax.lowerCase(host);
    if (lowered.startsWith("[") && lowered.endsWith("]")) {
      return lowered.substring(1, lowered.length() - 1);
    }
    return lowered.endsWith(".") ? lowered.substring(0, lowered.length() - 1) : lowered;
  }

  public String name() {
    return name;
  }

  public boolean hasHost(String host) {
    return hosts.test(comparable(host));
  }

  public boolean isDefault() {
    return isDefault;
  }

  /** Returns the {@linkplain AccountIds id} of its account of this name. */
  public String idOf(String username) {
    return AccountIds.of(username, isDefault ? AccountIds.DEFAULT_REALM : name);
  }

  /** Returns the account that a Digest name stands for: phones send "user" or "user@realm". */
  public String accountOf(String sentName) {
    int at = sentName.length() - name.length() - 1;
    return at > 0 && sentName.charAt(at) == '@' && sentName.endsWith(name)
        ? sentName.substring(0, at)
        : sentName;
  }

  /** Returns whether the address is the account's own or one of its aliases. */
  public boolean owns(String username, List<String> aliases, SipUri address) {
    if (hasHost(address.host()) && address.user().equals(username)) {
      return true;
    }
    for (String alias : aliases) {
      try {
        if (sameAddress(SipUri.parse(alias), address)) {
          return true;
        }
      } catch (MalformedException e) {
        // An alias that cannot be read entitles to nothing; the others still count.
      }
    }
    return false;
  }

  /** Compares two addresses of record: ports and parameters do not tell them apart. */
  public boolean sameAddress(SipUri one, SipUri other) {
    if (one.isSip() && other.isSip()) {
      return one.user().equals(other.user())
          && (one.host().equals(other.host()) || (hasHost(one.host()) && hasHost(other.host())));
    }
    if (one.isSip() || other.isSip()) {
      return one.isSip() ? isNumberAtHome(other, one) : isNumberAtHome(one, other);
    }
    return one.scheme().equals(other.scheme()) && one.user().equals(other.user());
  }

  // Phones write tel:+15550100 as sip:+15550100@realm (RFC 3261 section 19.1.6).
  private boolean isNumberAtHome(SipUri tel, SipUri sip) {
    return tel.scheme().equals("tel")
        && tel.user().startsWith("+")
        && hasHost(sip.host())
        && tel.user().equals(SipUri.withoutSeparators(sip.user()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Realm that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
