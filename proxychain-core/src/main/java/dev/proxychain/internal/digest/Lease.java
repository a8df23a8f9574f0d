package dev.proxychain.internal.digest;

import java.security.SecureRandom;

/**
 * A nonce prefix that one proxy may use for a time.
 *
 * @param id tells it from that proxy's other leases
 * @param expiry in Unix seconds
 */
public record Lease(int id, String prefix, long expiry) {
  public static final int PREFIX_LENGTH = 63;

  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

  public Lease {
    if (prefix.length() != PREFIX_LENGTH
        || !prefix.chars().allMatch(c -> ALPHABET.indexOf(c) >= 0)) {
      throw new IllegalArgumentException("A lease's prefix is 63 letters and digits");
    }
  }

  public static Lease draw(int id, long expiry, SecureRandom random) {
    var prefix = new StringBuilder(PREFIX_LENGTH);
    while (prefix.length() < PREFIX_LENGTH) {
      prefix.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
    }
    return new Lease(id, prefix.toString(), expiry);
  }

  public String prefixFor(DigestHash hash) {
    return prefix.substring(0, hash.prefixLength());
  }

  public boolean starts(String nonce, DigestHash hash) {
    return nonce.regionMatches(0, prefix, 0, hash.prefixLength());
  }

  public boolean expiredAt(long epochSecond) {
    return epochSecond >= expiry;
  }
}
