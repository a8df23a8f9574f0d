package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;

/**
 * The public values that, with the account key, determine a chain.
 *
 * @param length {@code l}
 * @param expiry {@code exp}, in Unix seconds; 0 means never
 */
public record ChainTerms(Bytes16 nda, int length, long expiry) {
  public static final int MAX_LENGTH = 65_535;

  public ChainTerms {
    if (length < 1 || length > MAX_LENGTH || expiry < 0) {
      throw new IllegalArgumentException(
          "A chain has a length of 1 to " + MAX_LENGTH + ", and an expiry that is not negative");
    }
  }

  public boolean expiredAt(long epochSecond) {
    return expiry != 0 && epochSecond >= expiry;
  }
}
