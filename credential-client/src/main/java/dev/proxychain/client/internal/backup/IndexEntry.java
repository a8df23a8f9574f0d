package dev.proxychain.client.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Hashes;

/** An index entry has 48 bits: 26 of a name's hash, above the 22-bit number of its block. */
final class IndexEntry {
  static final int BLOCK_BITS = 22;
  private static final int HASH_BITS = 26;
  static final int PER_BLOCK = 1024;

  private IndexEntry() {}

  static long of(String accountId, int block) {
    long hash = Bytes16.of(Hashes.SHA_256.hash(accountId.getBytes(UTF_8))).high();
    return (hash >>> (Long.SIZE - HASH_BITS)) << BLOCK_BITS | block;
  }

  static long hash(long entry) {
    return entry >>> BLOCK_BITS;
  }

  static int block(long entry) {
    return (int) entry & ((1 << BLOCK_BITS) - 1);
  }
}
