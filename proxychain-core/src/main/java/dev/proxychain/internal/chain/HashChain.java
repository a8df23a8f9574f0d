package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Hashes;
import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;

/** {@code x[j]} is the first 16 bytes of {@code SHA-256(nda || j || x[j-1])}. */
public final class HashChain {
  private static final int INDEX_OFFSET = Bytes16.LENGTH;
  private static final int VALUE_OFFSET = INDEX_OFFSET + Integer.BYTES;
  private static final int INPUT_LENGTH = VALUE_OFFSET + Bytes16.LENGTH;
  private static final int HASH_LENGTH = 32;

  private HashChain() {}

  /** Returns {@code x[to]}, given {@code x[from]}. */
  public static Bytes16 walk(Bytes16 nda, Bytes16 value, int from, int to) {
    // Each hash lands where the next input needs it, so a step copies and allocates nothing.
    byte[] block = new byte[VALUE_OFFSET + HASH_LENGTH];
    ByteBuffer view = ByteBuffer.wrap(block);
    nda.writeTo(block, 0);
    value.writeTo(block, VALUE_OFFSET);
    MessageDigest sha256 = Hashes.SHA_256.start();
    try {
      for (int j = from + 1; j <= to; j++) {
        view.putInt(INDEX_OFFSET, j);
        sha256.update(block, 0, INPUT_LENGTH);
        sha256.digest(block, VALUE_OFFSET, HASH_LENGTH);
      }
    } catch (DigestException e) {
      throw new IllegalStateException("SHA-256 refused a 32-byte buffer", e);
    }
    return new Bytes16(view.getLong(VALUE_OFFSET), view.getLong(VALUE_OFFSET + Long.BYTES));
  }
}
