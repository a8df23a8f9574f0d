package dev.proxychain;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.digest.DigestHash;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The 32-byte secret that a user agent shares with the issuer of credentials, and with no proxy. It
 * is immutable, compares in constant time, and never prints.
 *
 * <p>{@linkplain #generate Generate} one in place of a password when both ends have this library.
 * One that is {@linkplain #fromPassword derived from a password} can be guessed as easily as that.
 * What {@link #toHex} returns logs in as the user, so store it as a secret.
 */
public final class AccountKey {
  private static final int LENGTH = 32;

  private final byte[] bytes;

  private AccountKey(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns a random key, which unlike a password cannot be guessed. */
  public static AccountKey generate() {
    byte[] bytes = new byte[LENGTH];
    new SecureRandom().nextBytes(bytes);
    return new AccountKey(bytes);
  }

  /** Returns the key that a password stands for. */
  public static AccountKey fromPassword(String username, String realm, String password) {
    return derive(DigestHash.MD5.ha1(username, realm, password));
  }

  /**
   * Returns the key of the password whose Digest MD5 hash this is.
   *
   * @param ha1 {@code MD5(username:realm:password)} as 32 hex digits
   */
  public static AccountKey fromHa1(String ha1) {
    return derive(DigestHash.MD5.parseHa1(ha1));
  }

  /** Returns the key that {@link #toHex} wrote, or that {@code user add --generate-key} printed. */
  public static AccountKey fromHex(String hex) {
    if (hex.length() != 2 * LENGTH || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      throw new IllegalArgumentException("An account key is 64 hexadecimal digits");
    }
    return new AccountKey(HexFormat.of().parseHex(hex));
  }

  /** Returns a key with a copy of these 32 bytes. */
  public static AccountKey fromByteArray(byte[] bytes) {
    if (bytes.length != LENGTH) {
      throw new IllegalArgumentException("An account key is 32 bytes");
    }
    return new AccountKey(bytes.clone());
  }

  static AccountKey derive(byte[] ha1) {
    byte[] hex = HexFormat.of().formatHex(ha1).getBytes(US_ASCII);
    return new AccountKey(Fields.of("pc2 account").hmacSha256(hex));
  }

  /** Reveals the key as 64 hex digits, to store it or hand it to its user agent. */
  public String toHex() {
    return HexFormat.of().formatHex(bytes);
  }

  /** Reveals a copy of the key's bytes. */
  public byte[] toByteArray() {
    return bytes.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AccountKey that && MessageDigest.isEqual(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    // One byte is enough for a hash table, and gives a guesser next to nothing.
    return bytes[0];
  }

  @Override
  public String toString() {
    return "AccountKey[<redacted>]";
  }
}
