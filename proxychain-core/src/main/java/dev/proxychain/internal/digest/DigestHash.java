package dev.proxychain.internal.digest;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.DigestAlgorithm;
import dev.proxychain.internal.bytes.Hashes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.EncodableDigest;
import org.bouncycastle.crypto.digests.MD5Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA512tDigest;
import org.jspecify.annotations.Nullable;

/**
 * A Digest algorithm's hash, whole or in two halves.
 *
 * <p>A response is {@code H(HA1 ":" nonce ":" ...)}. With a lease's prefix at the start of the
 * nonce, {@code HA1 ":" prefix} fills whole blocks, so the issuer can hash that much and the proxy
 * the rest. The state between them is the hash's chaining words, each big-endian.
 */
public enum DigestHash {
  MD5(DigestAlgorithm.MD5, Hashes.MD5, 31, 16, 16),
  SHA_256(DigestAlgorithm.SHA_256, Hashes.SHA_256, 63, 32, 16),
  SHA_512_256(DigestAlgorithm.SHA_512_256, Hashes.SHA_512_256, 63, 64, 28);

  private final DigestAlgorithm algorithm;
  private final Hashes hash;
  private final int prefixLength;
  private final int stateLength;
  // Where Bouncy Castle's encoded state has the words: after its partial word and byte count.
  private final int wordsOffset;

  // An encoded state after as many bytes as HA1 ":" prefix has. Only its words differ by user.
  @SuppressWarnings("ImmutableEnumChecker") // Only ever cloned.
  private final byte[] template;

  DigestHash(
      DigestAlgorithm algorithm, Hashes hash, int prefixLength, int stateLength, int wordsOffset) {
    this.algorithm = algorithm;
    this.hash = hash;
    this.prefixLength = prefixLength;
    this.stateLength = stateLength;
    this.wordsOffset = wordsOffset;
    this.template = encodedStateAfter(new byte[2 * hash.length() + 1 + prefixLength]);
  }

  public static DigestHash of(DigestAlgorithm algorithm) {
    return switch (algorithm) {
      case MD5 -> MD5;
      case SHA_256 -> SHA_256;
      case SHA_512_256 -> SHA_512_256;
    };
  }

  /** Returns the hash that an {@code algorithm} parameter names, or null if it is unknown. */
  public static @Nullable DigestHash named(@Nullable String token) {
    if (token == null) {
      return MD5;
    }
    for (DigestHash candidate : values()) {
      if (candidate.token().equalsIgnoreCase(token)) {
        return candidate;
      }
    }
    return null;
  }

  public String token() {
    return algorithm.token();
  }

  /** Returns the length of a hash, and so of HA1, in bytes. */
  public int length() {
    return hash.length();
  }

  /** Returns how many characters of a lease's prefix start the nonce. */
  public int prefixLength() {
    return prefixLength;
  }

  /** Returns the length of a state in bytes. */
  public int stateLength() {
    return stateLength;
  }

  public byte[] hash(String text) {
    return hash.hash(text.getBytes(UTF_8));
  }

  public String hex(String text) {
    return hex(text.getBytes(UTF_8));
  }

  public String hex(byte[] input) {
    return HexFormat.of().formatHex(hash.hash(input));
  }

  public byte[] ha1(String name, String realm, String password) {
    return hash(name + ":" + realm + ":" + password);
  }

  public byte[] parseHa1(String hex) {
    if (hex.length() != 2 * length() || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      throw new IllegalArgumentException(
          "An HA1 for %s is %d hexadecimal digits".formatted(token(), 2 * length()));
    }
    return HexFormat.of().parseHex(hex);
  }

  /** The issuer's half: returns the state after {@code HA1 ":" prefix}. */
  public byte[] begin(byte[] ha1, Lease lease) {
    String start = HexFormat.of().formatHex(ha1) + ":" + lease.prefixFor(this);
    byte[] encoded = encodedStateAfter(start.getBytes(US_ASCII));
    return Arrays.copyOfRange(encoded, wordsOffset, wordsOffset + stateLength);
  }

  /** The proxy's half: returns the response, given the state and all that follows the prefix. */
  public byte[] finish(byte[] state, String rest) {
    byte[] encoded = ByteBuffer.wrap(template.clone()).put(wordsOffset, state).array();
    Digest digest =
        switch (algorithm) {
          case MD5 -> new MD5Digest(encoded);
          case SHA_256 -> new SHA256Digest(encoded);
          case SHA_512_256 -> new SHA512tDigest(encoded);
        };
    byte[] input = rest.getBytes(UTF_8);
    digest.update(input, 0, input.length);
    byte[] response = new byte[length()];
    digest.doFinal(response, 0);
    return response;
  }

  private byte[] encodedStateAfter(byte[] input) {
    Digest digest =
        switch (algorithm) {
          case MD5 -> new MD5Digest();
          case SHA_256 -> new SHA256Digest();
          case SHA_512_256 -> new SHA512tDigest(256);
        };
    digest.update(input, 0, input.length);
    return ((EncodableDigest) digest).getEncodedState();
  }
}
