package dev.proxychain.client.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.Samples;
import dev.proxychain.client.internal.binary.Checksummed;
import dev.proxychain.client.internal.binary.CredentialFormat;
import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.testing.FuzzCases;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Each input is tried as a backup file, as the plain text of one, and as a list of revocations. The
 * last two are sealed properly, so that damage reaches the parsers behind the checks.
 */
class BackupFuzzTest extends FuzzCases {
  private static final Bytes16 SALT = new Bytes16(1, 2);

  @Override
  protected List<byte[]> seeds() throws IOException {
    return List.of(
        Files.readAllBytes(Samples.backup(folder.resolve("seed"), Samples.TERMS, "alice", "bob")),
        plainFile(),
        Checksummed.open(Samples.fixture("east-1.backup.revoked")));
  }

  /** Returns a block of grants and a block of the index, each with its length, and a directory. */
  private static byte[] plainFile() {
    var grants = new Output();
    Lease lease = Samples.BACKUP_LEASE;
    CredentialFormat.writeBackupGrant(grants, Samples.grant("alice", 1, lease, "tel:+1"), lease);
    byte[] index = new Output().u48(IndexEntry.of("alice", 0)).toByteArray();
    Output plain = new Output().bytes(grants.toByteArray()).bytes(index).number(1).number(10);
    CredentialFormat.writeLease(plain, lease);
    plain.number(1).number(2);
    plain
        .number(grants.size() + BlockCipher.TAG_LENGTH)
        .number(index.length + BlockCipher.TAG_LENGTH);
    return plain.raw(index).toByteArray();
  }

  @Override
  protected boolean reads(byte[] input) throws IOException {
    return findsAlice(input) || findsAlice(sealed(input)) || opensAsRevocations(input);
  }

  private byte[] sealed(byte[] plain) {
    var cipher = new BlockCipher(Samples.SECRET, SALT);
    var blocks = new Output();
    ByteBuf rest = Unpooled.wrappedBuffer(plain);
    try {
      for (int block = 0; block < 2; block++) {
        long offset = (long) BackupHeader.LENGTH + blocks.size();
        blocks.raw(cipher.seal(offset, BlockCipher.NO_CONTEXT, new Input(rest).bytes()));
      }
    } catch (IllegalArgumentException noSuchBlock) {
      return plain;
    }
    long start = (long) BackupHeader.LENGTH + blocks.size();
    long length = start + rest.readableBytes() + BlockCipher.TAG_LENGTH;
    byte[] header =
        new BackupHeader(1, BackupHeader.keyIdOf(Samples.SECRET), SALT, start, length)
            .toByteArray();
    byte[] directory = cipher.seal(start, header, ByteBufUtil.getBytes(rest));
    return new Output().raw(header).raw(blocks.toByteArray()).raw(directory).toByteArray();
  }

  private boolean findsAlice(byte[] content) throws IOException {
    try (var file = BackupFile.open(write(content), Samples.SECRET)) {
      return file.find("alice") != null;
    } catch (UnusableFileException refused) {
      return false;
    }
  }

  private boolean opensAsRevocations(byte[] content) throws IOException {
    try {
      assertThat(new Revocations(write(Checksummed.seal(content)), Samples.SECRET).cursor())
          .isNotNegative();
      return true;
    } catch (UnusableFileException refused) {
      return false;
    }
  }

  private Path write(byte[] content) throws IOException {
    return Files.write(folder.resolve("file"), content);
  }
}
