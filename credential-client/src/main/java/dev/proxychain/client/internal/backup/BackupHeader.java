package dev.proxychain.client.internal.backup;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.internal.bytes.Bytes16;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * The only part of a backup file that is not encrypted. Its checksum tells a damaged file from a
 * foreign one; the tag of the table of contents is what authenticates it.
 *
 * @param version the lowest that can say what the file holds
 * @param keyId tells whose file it is
 * @param salt makes the file's key its own
 * @param length of the whole file
 */
record BackupHeader(int version, long keyId, Bytes16 salt, long contentsOffset, long length) {
  static final String KIND = "backup file";
  static final int LENGTH = 53;

  // "PCBACKUP" in ASCII.
  static final long MAGIC = 0x50434241434b5550L;
  static final int FIRST_VERSION = 1;
  // It adds realms, numbers, trunks and call limits.
  static final int VERSION = 2;

  static long keyIdOf(ProxySecret secret) {
    return Bytes16.of(secret.deriveKey("backup key id")).high();
  }

  byte[] toByteArray() {
    Output out = new Output().i64(MAGIC).u8(version);
    out.i64(keyId).bytes16(salt).i64(contentsOffset).i64(length);
    var checksum = new CRC32();
    checksum.update(out.toByteArray());
    return out.i32((int) checksum.getValue()).toByteArray();
  }

  /** Reads the first {@link #LENGTH} bytes of a file, or all of a shorter one. */
  static BackupHeader parse(byte[] bytes, Path file) throws UnusableFileException {
    var in = new Input(bytes);
    if (bytes.length >= Long.BYTES && in.i64() != MAGIC) {
      throw new UnusableFileException(
          KIND, file, "is not a backup file; make one with: backup ID --out FILE");
    }
    if (bytes.length < LENGTH) {
      throw new UnusableFileException(KIND, file, "is truncated; copy it again");
    }
    int version = in.u8();
    if (version != FIRST_VERSION) {
      UnusableFileException.requireVersion(KIND, file, version, VERSION);
    }
    var header = new BackupHeader(version, in.i64(), in.bytes16(), in.i64(), in.i64());
    if (!Arrays.equals(bytes, header.toByteArray())) {
      throw altered(file);
    }
    return header;
  }

  static UnusableFileException altered(Path file) {
    return new UnusableFileException(KIND, file, "is altered or damaged; copy it again");
  }
}
