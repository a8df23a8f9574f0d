package dev.proxychain;

import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** An application's own users, for {@link CredentialSource#inProcess}. */
@FunctionalInterface
public interface AccountStore {
  /**
   * Looks up an account. This is called on a SIP thread, so run a database query on an executor of
   * your own. If the look-up fails or takes over 5 s, the request gets 503.
   *
   * @param username untrusted text from the network, without the realm
   * @return empty if the user is unknown or disabled
   */
  CompletionStage<Optional<Account>> find(String username);
}
