package dev.proxychain.client.internal.backup;

import dev.proxychain.client.internal.binary.CredentialFormat;
import dev.proxychain.client.internal.binary.DirectoryFormat;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.sip.AccountIds;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;

/**
 * Writes a backup file from grants in any order, keeping 8 bytes of heap for each. The target is
 * untouched until {@link #commit}. Not thread-safe.
 */
public final class BackupWriter implements Closeable {
  /** The most accounts in one file. */
  public static final int MAX_ACCOUNTS = 100_000_000;

  private static final int BLOCK_LENGTH = 8192;

  private final PrivateFile file;
  private final BackupTerms terms;
  private final long keyId;
  private final Bytes16 salt = Bytes16.random(new SecureRandom());
  private final BlockCipher cipher;

  private final Output blockLengths = new Output();
  private int blocks;
  private long offset = BackupHeader.LENGTH;
  private Output block = new Output();
  private long[] index = new long[IndexEntry.PER_BLOCK];
  private int accounts;
  private int directoryBlocks;
  private int version = BackupHeader.FIRST_VERSION;

  public BackupWriter(Path target, ProxySecret secret, BackupTerms terms) throws IOException {
    this.terms = terms;
    this.keyId = BackupHeader.keyIdOf(secret);
    this.cipher = new BlockCipher(secret, salt);
    this.file = new PrivateFile(target);
  }

  /** Refuses a target that holds anything but a backup file. */
  public static void requireReplaceable(Path target) throws IOException {
    byte[] signature = new Output().i64(BackupHeader.MAGIC).toByteArray();
    PrivateFile.requireReplaceable(target, BackupHeader.KIND, signature);
  }

  /** Adds realms, numbers or trunks, which must come before all accounts. */
  public void addToDirectory(List<DirectoryEntry> entries) throws IOException {
    if (accounts > 0) {
      throw new IllegalStateException("The directory comes first");
    }
    for (int n = 0; n < entries.size(); n++) {
      DirectoryFormat.write(block, entries.get(n));
      if (block.size() >= BLOCK_LENGTH || n == entries.size() - 1) {
        endBlock();
        directoryBlocks++;
        version = BackupHeader.VERSION;
      }
    }
  }

  /** Adds an enabled account, once. Its Digest states are for the file's lease alone. */
  public void add(Grant grant) throws IOException {
    if (accounts == MAX_ACCOUNTS || blocks == 1 << IndexEntry.BLOCK_BITS) {
      throw new IOException("A backup file holds at most " + MAX_ACCOUNTS + " accounts");
    }
    CredentialFormat.writeBackupGrant(block, grant, terms.lease());
    if (!grant.profile().hasOnlyAliases() || !AccountIds.isInDefaultRealm(grant.accountId())) {
      version = BackupHeader.VERSION;
    }
    if (accounts == index.length) {
      index = Arrays.copyOf(index, accounts + accounts / 2);
    }
    index[accounts++] = IndexEntry.of(grant.accountId(), blocks);
    if (block.size() >= BLOCK_LENGTH) {
      endBlock();
    }
  }

  /** Finishes the file, puts it on disk in the target's place, and returns its length. */
  public long commit() throws IOException {
    if (block.size() > 0) {
      endBlock();
    }
    Output firstEntries = writeIndex();
    Output contents = new Output().number(terms.created().toEpochMilli()).number(terms.cursor());
    CredentialFormat.writeLease(contents, terms.lease());
    contents.number(accounts).number(blocks);
    contents.raw(blockLengths.toByteArray()).raw(firstEntries.toByteArray());
    if (version != BackupHeader.FIRST_VERSION) {
      contents.number(directoryBlocks);
    }

    long length = offset + contents.size() + BlockCipher.TAG_LENGTH;
    byte[] header = new BackupHeader(version, keyId, salt, offset, length).toByteArray();
    file.writeAt(offset, cipher.seal(offset, header, contents.toByteArray()));
    file.writeAt(0, header);
    file.commit();
    return length;
  }

  /** Writes the index's blocks, and returns the first entry of each. */
  private Output writeIndex() throws IOException {
    Arrays.sort(index, 0, accounts);
    var firstEntries = new Output();
    for (int first = 0; first < accounts; first += IndexEntry.PER_BLOCK) {
      firstEntries.u48(index[first]);
      Arrays.stream(index, first, Math.min(accounts, first + IndexEntry.PER_BLOCK))
          .forEach(block::u48);
      endBlock();
    }
    return firstEntries;
  }

  private void endBlock() throws IOException {
    byte[] sealed = cipher.seal(offset, BlockCipher.NO_CONTEXT, block.toByteArray());
    file.writeAt(offset, sealed);
    offset += sealed.length;
    blockLengths.number(sealed.length);
    blocks++;
    block = new Output();
  }

  /** Deletes what was written, unless it was committed. */
  @Override
  public void close() throws IOException {
    file.close();
  }
}
