package dev.proxychain.benchmarks.auth;

import dev.proxychain.Scheme;
import dev.proxychain.internal.credential.CredentialCache;

/** The schemes compared. All but version 2 hash with MD5, as in the Proxychain paper. */
public enum AuthScheme {
  /** Asks for the user's secret on every request. Here the store is in memory, so none waits. */
  DIGEST(Scheme.DIGEST, CredentialCache.Mode.EVERY_REQUEST),
  LEASED_DIGEST(Scheme.DIGEST, CredentialCache.Mode.ON_DEMAND),
  PROXYCHAIN_1(Scheme.PROXYCHAIN_V1_MD5, CredentialCache.Mode.ON_DEMAND),
  PROXYCHAIN_2(Scheme.PROXYCHAIN, CredentialCache.Mode.ON_DEMAND);

  final Scheme onTheWire;
  final CredentialCache.Mode fetching;

  AuthScheme(Scheme onTheWire, CredentialCache.Mode fetching) {
    this.onTheWire = onTheWire;
    this.fetching = fetching;
  }
}
