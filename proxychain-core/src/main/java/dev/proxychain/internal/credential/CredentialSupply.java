package dev.proxychain.internal.credential;

import dev.proxychain.CredentialSource;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.support.SupportDesk;

/**
 * The implementation side of every {@link CredentialSource}, kept apart so that it is not public
 * API.
 */
public interface CredentialSupply extends CredentialSource {
  CredentialCache cache();

  /**
   * Returns its deployment's realms, numbers and trunks. A source of one realm's users has none.
   */
  default Directory directory() {
    return new Directory();
  }

  /** Sets who answers when a credential server asks for an account's registrations. */
  default void answerWith(Registration.Keeper keeper) {}

  /** Sets who answers a credential server's other questions. */
  default void answerWith(SupportDesk desk) {}
}
