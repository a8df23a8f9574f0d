package dev.proxychain.client.internal.backup;

import dev.proxychain.client.internal.binary.CredentialFormat;
import dev.proxychain.client.internal.binary.DirectoryFormat;
import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.directory.DirectoryEntry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open backup file. The heap holds only its table of contents, about 8 bytes for every 60
 * accounts, and a look-up reads two blocks. Thread-safe, and blocks on the disk.
 */
public final class BackupFile implements Closeable {
  private static final int MAX_CONTENTS_LENGTH = 16 << 20;

  private final Path path;
  private final FileChannel channel;
  private final BlockCipher cipher;
  private final BackupTerms terms;
  private final int accounts;
  private final int directoryBlocks;
  // Block n lies between offsets n and n + 1. The directory's are the first, the index's the last.
  private final long[] offsets;
  private final long[] firstEntries;

  private BackupFile(Path path, FileChannel channel, ProxySecret secret) throws IOException {
    this.path = path;
    this.channel = channel;
    long size = channel.size();
    BackupHeader header = BackupHeader.parse(read(0, Math.min(size, BackupHeader.LENGTH)), path);
    requireOursAndWhole(header, secret, size);
    this.cipher = new BlockCipher(secret, header.salt());

    long start = header.contentsOffset();
    Input.require(
        start > 0 && start < size && size - start <= MAX_CONTENTS_LENGTH, "no table of contents");
    var contents = new Input(cipher.open(start, header.toByteArray(), read(start, size)));
    this.terms =
        new BackupTerms(
            Instant.ofEpochMilli(contents.number()),
            contents.number(),
            CredentialFormat.readLease(contents));
    this.accounts = contents.numberUpTo(BackupWriter.MAX_ACCOUNTS);
    this.offsets = new long[contents.numberUpTo((int) (size - start)) + 1];
    offsets[0] = BackupHeader.LENGTH;
    for (int block = 1; block < offsets.length; block++) {
      offsets[block] = offsets[block - 1] + contents.numberUpTo(MAX_CONTENTS_LENGTH);
    }
    this.firstEntries = new long[(accounts + IndexEntry.PER_BLOCK - 1) / IndexEntry.PER_BLOCK];
    Arrays.setAll(firstEntries, block -> contents.u48());
    this.directoryBlocks =
        header.version() == BackupHeader.FIRST_VERSION
            ? 0
            : contents.numberUpTo(offsets.length - 1);
    contents.end();
    Input.require(offsets[offsets.length - 1] == start, "the blocks do not fill the file");
  }

  /**
   * Opens a file and checks all of it, so that damage shows now and not in an outage.
   *
   * @throws IOException with a message for the operator
   */
  public static BackupFile open(Path path, ProxySecret secret) throws IOException {
    FileChannel channel = UnusableFileException.open(BackupHeader.KIND, path);
    try {
      var file = new BackupFile(path, channel, secret);
      for (int block = 0; block < file.offsets.length - 1; block++) {
        file.block(block);
      }
      return file;
    } catch (IllegalArgumentException e) {
      channel.close();
      throw BackupHeader.altered(path);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private void requireOursAndWhole(BackupHeader header, ProxySecret secret, long size)
      throws UnusableFileException {
    if (header.keyId() != BackupHeader.keyIdOf(secret)) {
      throw new UnusableFileException(
          BackupHeader.KIND,
          path,
          "was made for another proxy's bundle; make one for this proxy with: backup ID --out FILE");
    }
    if (size < header.length()) {
      throw new UnusableFileException(
          BackupHeader.KIND,
          path,
          "is truncated (%d of %d bytes); copy it again".formatted(size, header.length()));
    }
    if (size > header.length()) {
      throw BackupHeader.altered(path);
    }
  }

  public BackupTerms terms() {
    return terms;
  }

  public int accounts() {
    return accounts;
  }

  /** Returns the user's grant, or null if the file has none. */
  public synchronized @Nullable Grant find(String accountId) throws IOException {
    long lowest = IndexEntry.of(accountId, 0);
    int found = Arrays.binarySearch(firstEntries, lowest - 1);
    int firstIndexBlock = offsets.length - 1 - firstEntries.length;
    try {
      // Names that share a hash can straddle two of the index's blocks.
      for (int at = Math.max(0, found >= 0 ? found : -found - 2); at < firstEntries.length; at++) {
        for (Input entries = block(firstIndexBlock + at); entries.hasMore(); ) {
          long entry = entries.u48();
          if (IndexEntry.hash(entry) > IndexEntry.hash(lowest)) {
            return null;
          }
          Grant grant = entry < lowest ? null : findIn(IndexEntry.block(entry), accountId);
          if (grant != null) {
            return grant;
          }
        }
      }
      return null;
    } catch (IllegalArgumentException e) {
      throw BackupHeader.altered(path);
    }
  }

  /** Reads the realms, numbers and trunks. */
  synchronized void readDirectory(Consumer<DirectoryEntry> each) throws IOException {
    try {
      for (int block = 0; block < directoryBlocks; block++) {
        for (Input entries = block(block); entries.hasMore(); ) {
          each.accept(DirectoryFormat.read(entries));
        }
      }
    } catch (IllegalArgumentException e) {
      throw BackupHeader.altered(path);
    }
  }

  private @Nullable Grant findIn(int block, String accountId) throws IOException {
    for (Input grants = block(block); grants.hasMore(); ) {
      Grant grant = CredentialFormat.readBackupGrant(grants, terms.lease());
      if (grant.accountId().equals(accountId)) {
        return grant;
      }
    }
    return null;
  }

  private Input block(int block) throws IOException {
    Input.require(block >= 0 && block < offsets.length - 1, "no such block");
    byte[] sealed = read(offsets[block], offsets[block + 1]);
    return new Input(cipher.open(offsets[block], BlockCipher.NO_CONTEXT, sealed));
  }

  private byte[] read(long from, long to) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) (to - from));
    while (buffer.hasRemaining()) {
      Input.require(channel.read(buffer, from + buffer.position()) >= 0, "the file has shrunk");
    }
    return buffer.array();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
