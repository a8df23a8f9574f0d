package dev.proxychain.internal.credential;

import dev.proxychain.CredentialSource;

/** The inside of every {@link CredentialSource}, kept apart so that it is not public API. */
public interface CredentialSupply extends CredentialSource {
  CredentialCache cache();
}
