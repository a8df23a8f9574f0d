package dev.proxychain;

/**
 * A way to authenticate a request, for the {@code schemes} of a server or a user agent. An attacker
 * chooses among those that you allow, so allow only those that your peers need.
 */
public enum Scheme {
  /** Proxychain version 2: hash chains and mutual authentication. Both ends need this library. */
  PROXYCHAIN,

  /** Digest (RFC 3261, 7616, 8760), which every phone speaks. */
  DIGEST,

  /** The protocol of the 2010 paper, with MD5. It has known flaws, and is only for comparison. */
  PROXYCHAIN_V1_MD5,

  /** The protocol of the 2010 paper, with SHA-1. It has the same flaws. */
  PROXYCHAIN_V1_SHA_1
}
