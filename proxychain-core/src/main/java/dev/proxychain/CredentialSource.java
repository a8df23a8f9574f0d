package dev.proxychain;

/**
 * Where an {@link Authenticator} gets credentials: a {@code CredentialClient} that is connected to
 * a credential server, or {@link #inProcess}. Applications do not implement this; they implement
 * {@link AccountStore}.
 */
public interface CredentialSource {

  /**
   * Returns a source for an application that has its own users and no credential server.
   *
   * <p>The store is asked on every request, as with plain Digest, so a change to an account takes
   * effect at once. It serves Proxychain too.
   */
  static CredentialSource inProcess(String realm, AccountStore accounts) {
    return new InProcessSource(realm, accounts);
  }

  /** Returns the realm of the accounts. */
  String realm();

  /** Returns the name under which this proxy gets its credentials. */
  String proxyName();
}
