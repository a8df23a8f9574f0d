package dev.proxychain.server.internal.journal;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.zip.CRC32C;

/**
 * Writes each entry as its length, its bytes and their CRC-32C, and adds up a digest.
 *
 * <p>The digest is the sum of the hashes of the rows inserted, less those of the rows deleted. So
 * it is the same for a history of changes as for a scan, in any order, of the rows that they left.
 */
final class EntryWriter implements EntrySink {
  static final int MAX_ENTRY_BYTES = 16 << 20;
  static final int FRAME_BYTES = 2 * Integer.BYTES;
  static final int BUFFER_BYTES = 64 << 10;

  private final DataOutputStream out;
  private final MessageDigest sha256;
  private long length;
  private long digest;

  EntryWriter(OutputStream out) {
    this.out = new DataOutputStream(new BufferedOutputStream(out, BUFFER_BYTES));
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static int crc(byte[] bytes, int length) {
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  @Override
  public void accept(Entry entry) throws IOException {
    byte[] bytes = entry.encode();
    if (bytes.length > MAX_ENTRY_BYTES) {
      throw new IOException("A row of " + entry.text() + " is larger than 16 MiB");
    }
    out.writeInt(bytes.length);
    out.write(bytes);
    out.writeInt(crc(bytes, bytes.length));
    length += FRAME_BYTES + bytes.length;
    if (entry.kind() != Entry.Kind.SCHEMA) {
      // Without the first byte, which is the kind.
      sha256.update(bytes, 1, bytes.length - 1);
      long hash = ByteBuffer.wrap(sha256.digest()).getLong();
      digest += entry.kind() == Entry.Kind.INSERT ? hash : -hash;
    }
  }

  void flush() throws IOException {
    out.flush();
  }

  long length() {
    return length;
  }

  long digest() {
    return digest;
  }
}
