package dev.proxychain.client.internal.binary;

import dev.proxychain.internal.bytes.Hashes;
import java.util.Arrays;

/** Bytes followed by their SHA-256, which shows accidental damage. */
public final class Checksummed {
  private Checksummed() {}

  public static byte[] seal(byte[] content) {
    return new Output().raw(content).raw(Hashes.SHA_256.hash(content)).toByteArray();
  }

  /**
   * Returns the content.
   *
   * @throws IllegalArgumentException if it is damaged
   */
  public static byte[] open(byte[] sealed) {
    byte[] content = Arrays.copyOf(sealed, Math.max(0, sealed.length - Hashes.SHA_256.length()));
    Input.require(Arrays.equals(sealed, seal(content)), "the checksum is wrong");
    return content;
  }
}
