package dev.proxychain.identity;

import java.util.Optional;

/**
 * A signature algorithm, which also selects the protocol: RFC 8224 for ES256, else RFC 4474. Use
 * {@link #ES256} unless a peer cannot verify it. SHA-1 is open to collisions.
 */
public enum IdentityAlgorithm {
  /** RSA with SHA-1: the only algorithm that RFC 4474 defines. For compatibility only. */
  RSA_SHA1("rsa-sha1"),
  /** ECDSA with SHA-1 and a DER signature, after Rebahi et al. For compatibility only. */
  ECC_SHA1("ecc-sha1"),
  /** RSA with SHA-256 in RFC 4474's headers. Not standard. */
  RSA_SHA256("rsa-sha256"),
  /** ECDSA with SHA-256 and a DER signature in RFC 4474's headers. Not standard. */
  ECC_SHA256("ecc-sha256"),
  /** A PASSporT signed with P-256: STIR and SHAKEN. */
  ES256("ES256");

  private static final IdentityAlgorithm[] ALL = values();

  private final String token;

  IdentityAlgorithm(String token) {
    this.token = token;
  }

  /** Returns the algorithm that an {@code alg} parameter names, in any case. */
  public static Optional<IdentityAlgorithm> fromToken(String token) {
    for (IdentityAlgorithm algorithm : ALL) {
      if (algorithm.token.equalsIgnoreCase(token)) {
        return Optional.of(algorithm);
      }
    }
    return Optional.empty();
  }

  /** Returns the value of the {@code alg} parameter. */
  public String token() {
    return token;
  }
}
