package dev.proxychain.examples.samples;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.Authenticator;
import dev.proxychain.CredentialSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Authenticates an application's own users, with no credential server. */
final class OwnUserStore {
  private OwnUserStore() {}

  static Authenticator authenticator(Map<String, String> passwords) {
    // sample: own-user-store
    AccountStore users =
        name ->
            CompletableFuture.completedFuture(
                Optional.ofNullable(passwords.get(name)).map(Account::withPassword));
    var credentials = CredentialSource.inProcess("example.com", users);
    var authenticator = Authenticator.builder().credentials(credentials).build();
    // end
    return authenticator;
  }
}
