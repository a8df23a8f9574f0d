package dev.proxychain;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AccountIds;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sender of a request. Only an {@link Authenticator} makes one, so it proves the check ran.
 * Bill and authorize by its name and realm together, and never by From, which the sender wrote.
 */
public final class AuthenticatedUser {

  private final String realm;
  // Null only inside the proxy, for a trunk that its address authenticates.
  private final @Nullable Scheme scheme;
  private final @Nullable String address;

  final CachedAccount account;
  final Realms realms;

  AuthenticatedUser(
      CachedAccount account,
      String realm,
      @Nullable Scheme scheme,
      @Nullable String address,
      Realms realms) {
    this.account = account;
    this.realms = realms;
    this.realm = realm;
    this.scheme = scheme;
    this.address = address;
  }

  /** Returns the account's name, without the realm. */
  public String username() {
    return AccountIds.nameOf(account.accountId());
  }

  /** Returns the account's realm. */
  public String realm() {
    return realm;
  }

  /** Returns how the user was authenticated. */
  public Scheme scheme() {
    return requireNonNull(scheme);
  }

  /**
   * Returns the URI in From (in To, for REGISTER), if it is one of the account's addresses. It is
   * empty for an anonymous From, a foreign one inside a dialog, and one that only the {@link
   * AddressPolicy} allows: never assert or sign those.
   */
  public Optional<String> address() {
    return Optional.ofNullable(address);
  }

  @Override
  public String toString() {
    return username() + "@" + realm;
  }
}
