package dev.proxychain;

import dev.proxychain.internal.credential.CachedAccount;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sender of a request. Only an {@link Authenticator} makes one, so it proves the check ran. */
public final class AuthenticatedUser {

  private final String realm;
  private final Scheme scheme;
  private final @Nullable String address;

  final CachedAccount account;

  AuthenticatedUser(CachedAccount account, String realm, Scheme scheme, @Nullable String address) {
    this.account = account;

    this.realm = realm;
    this.scheme = scheme;
    this.address = address;
  }

  /** Returns the account's name, without the realm. */
  public String username() {
    return account.username();
  }

  /** Returns the account's realm. */
  public String realm() {
    return realm;
  }

  /** Returns how the user was authenticated. */
  public Scheme scheme() {
    return scheme;
  }

  /**
   * Returns the URI in From (in To, for REGISTER), if it is one of the account's addresses. It is
   * empty for an anonymous From and for a foreign one inside a dialog: never assert or sign those.
   */
  public Optional<String> address() {
    return Optional.ofNullable(address);
  }

  @Override
  public String toString() {
    return username() + "@" + realm;
  }
}
