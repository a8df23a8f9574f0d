package dev.proxychain;

/**
 * The hashes that Digest can use in SIP (RFC 8760), for a server's offer and for stored HA1 values.
 * An offer is only as strong as its weakest hash, and none of them protects a weak password.
 */
public enum DigestAlgorithm {
  /** The only one that every phone supports. */
  MD5,

  /** SHA-256. Some phones fail when it is offered at all. */
  SHA_256,

  /** SHA-512/256. */
  SHA_512_256;

  /**
   * Returns the algorithm with this name in a header, in any case.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static DigestAlgorithm fromToken(String token) {
    for (DigestAlgorithm algorithm : values()) {
      if (algorithm.token().equalsIgnoreCase(token)) {
        return algorithm;
      }
    }
    throw new IllegalArgumentException("Digest algorithms are MD5, SHA-256 and SHA-512-256");
  }

  /** Returns the name that stands in headers, such as {@code SHA-512-256}. */
  public String token() {
    return switch (this) {
      case MD5 -> "MD5";
      case SHA_256 -> "SHA-256";
      case SHA_512_256 -> "SHA-512-256";
    };
  }
}
