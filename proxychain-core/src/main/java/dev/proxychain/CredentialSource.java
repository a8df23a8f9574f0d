package dev.proxychain;

/**
 * Where an {@link Authenticator} gets credentials: a {@code CredentialClient} that is connected to
 * a credential server, or {@link #inProcess}. Applications do not implement this; they implement
 * {@link AccountStore}.
 *
 * <p>Only a credential server keeps the accounts' lasting secrets out of this process.
 */
public interface CredentialSource {

  /**
   * Returns a source for an application that has its own users and no credential server.
   *
   * <p>The store is asked on every request, as with plain Digest, so a change to an account takes
   * effect at once. It serves Proxychain too. {@link InProcessCredentials} has more settings.
   */
  static CredentialSource inProcess(String realm, AccountStore accounts) {
    return InProcessCredentials.builder(realm, accounts).build();
  }

  /** Returns the realm of the accounts or, if there are several, the default one. */
  String realm();

  /** Returns the name under which this proxy gets its credentials. */
  String proxyName();
}
