package dev.proxychain.examples.samples;

import dev.proxychain.AccountStore;
import dev.proxychain.Authenticator;
import dev.proxychain.CredentialSource;
import dev.proxychain.InProcessCredentials;
import dev.proxychain.RealmChooser;
import java.util.Optional;

/** Serves several realms on one stack. */
final class SeveralRealms {
  private SeveralRealms() {}

  static Authenticator ofOwnStores(AccountStore users, AccountStore acmeUsers) {
    // sample: own-realms
    var credentials = InProcessCredentials.builder("example.com", users).build();
    credentials.addRealm("acme.example", acmeUsers, "sip.acme.example");
    var authenticator = Authenticator.builder().credentials(credentials).build();
    // end
    return authenticator;
  }

  static Authenticator ofACredentialServer(CredentialSource credentialClient) {
    // sample: server-realms
    var authenticator = Authenticator.builder().credentials(credentialClient).allRealms().build();
    // end
    return authenticator;
  }

  static Authenticator byDeviceId(Authenticator.Builder builder) {
    // sample: choose-a-realm
    // A GB28181 device's ID has 20 digits, and here its first ten are its realm.
    RealmChooser byId =
        (address, request, source) ->
            Optional.of(address.user())
                .filter(id -> id.length() == 20)
                .map(id -> id.substring(0, 10));
    var authenticator = builder.allRealms(byId).build();
    // end
    return authenticator;
  }
}
