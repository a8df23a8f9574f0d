package dev.proxychain.client.internal.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.Samples;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.directory.DirectoryEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
  @TempDir Path folder;

  @Test
  void readsVersion1() throws IOException {
    try (var file = BackupFile.open(Samples.copyFixture("east-1.backup", folder), Samples.SECRET)) {
      assertThat(file.terms()).isEqualTo(Samples.TERMS);
      assertThat(file.accounts()).isEqualTo(2);
      assertThat(file.find("alice").origin()).isEqualTo(Grant.Origin.BACKUP);
      assertThat(file.find("alice"))
          .usingRecursiveComparison()
          .ignoringFields("origin")
          .isEqualTo(Samples.grant("alice", 1, Samples.BACKUP_LEASE));
    }
  }

  @Test
  void readsVersion2() throws IOException {
    try (var file = BackupFile.open(Samples.copyFixture("east-2.backup", folder), Samples.SECRET)) {
      List<DirectoryEntry> directory = new ArrayList<>();
      file.readDirectory(directory::add);

      assertThat(directory).isEqualTo(Samples.DIRECTORY);
      assertThat(file.find("pbx")).isNull();
      assertThat(file.find(Samples.PBX))
          .usingRecursiveComparison()
          .ignoringFields("origin")
          .isEqualTo(Samples.trunkGrant(Samples.BACKUP_LEASE));
    }
  }

  @Test
  void writesVersion1UnlessItHoldsWhatThatCannotSay() throws IOException {
    Path path = Samples.backup(folder.resolve("backup"), Samples.TERMS, "alice");
    assertThat(
            BackupHeader.parse(Arrays.copyOf(Files.readAllBytes(path), BackupHeader.LENGTH), path)
                .version())
        .isEqualTo(1);

    try (var writer = new BackupWriter(path, Samples.SECRET, Samples.TERMS)) {
      writer.add(Samples.trunkGrant(Samples.BACKUP_LEASE));
      writer.commit();
    }
    assertThat(
            BackupHeader.parse(Arrays.copyOf(Files.readAllBytes(path), BackupHeader.LENGTH), path)
                .version())
        .isEqualTo(2);
  }

  @Test
  void findsEachOfManyAccountsInAtMost134BytesEach() throws IOException {
    String[] names =
        IntStream.range(0, 2100).mapToObj("user%07d"::formatted).toArray(String[]::new);
    Path path = Samples.backup(folder.resolve("backup"), Samples.TERMS, names);

    try (var file = BackupFile.open(path, Samples.SECRET)) {
      for (String name : names) {
        assertThat(file.find(name).accountId()).isEqualTo(name);
      }
      assertThat(file.find("nobody")).isNull();
    }
    assertThat(Files.size(path)).isLessThanOrEqualTo(134L * names.length);
    assertThat(Files.readString(path, ISO_8859_1)).doesNotContain("user0");
  }

  @Test
  void tellsApartNamesThatShareAHash() throws IOException {
    Map<Long, String> seen = new HashMap<>();
    String one = null;
    String other = null;
    for (int n = 0; other == null; n++) {
      one = "user" + n;
      other = seen.put(IndexEntry.of(one, 0), one);
    }

    try (var file =
        BackupFile.open(Samples.backup(folder.resolve("b"), Samples.TERMS, one), Samples.SECRET)) {
      assertThat(file.find(one)).isNotNull();
      assertThat(file.find(other)).isNull();
    }
  }

  @Test
  void holdsNoAccountAtAll() throws IOException {
    Path path = Samples.backup(folder.resolve("backup"), Samples.TERMS);
    try (var file = BackupFile.open(path, Samples.SECRET)) {
      assertThat(file.find("alice")).isNull();
    }
  }

  @Test
  void refusesEveryTruncationAndEveryChangedByte() throws IOException {
    byte[] good = Samples.fixture("east-1.backup");
    for (int at = 0; at < good.length; at++) {
      assertRefused(Arrays.copyOf(good, at), "is truncated");
      byte[] changed = good.clone();
      changed[at] ^= 2;
      assertRefused(changed, at < 8 ? "is not a backup" : at == 8 ? "version 3" : "is altered");
    }
    assertRefused(Arrays.copyOf(good, good.length + 1), "is altered");
  }

  @Test
  void refusesAnAlteredHeaderWithAGoodChecksum() throws IOException {
    byte[] bytes = Samples.fixture("east-1.backup");
    BackupHeader good = BackupHeader.parse(Arrays.copyOf(bytes, BackupHeader.LENGTH), folder);
    for (long offset : new long[] {Long.MIN_VALUE, -1, 0, 53, bytes.length - 1, Long.MAX_VALUE}) {
      var forged =
          new BackupHeader(good.version(), good.keyId(), good.salt(), offset, good.length());
      System.arraycopy(forged.toByteArray(), 0, bytes, 0, BackupHeader.LENGTH);
      assertRefused(bytes, "is altered");
    }
  }

  private void assertRefused(byte[] content, String reason) throws IOException {
    Path path = Files.write(folder.resolve("bad"), content);
    assertThatThrownBy(() -> BackupFile.open(path, Samples.SECRET))
        .hasMessageContainingAll(path.toString(), reason);
  }

  @Test
  void refusesAnotherProxysFile() throws IOException {
    Path path = Samples.copyFixture("east-1.backup", folder);

    assertThatThrownBy(() -> BackupFile.open(path, Samples.OTHER_SECRET))
        .hasMessageContaining("another proxy");
  }

  @Test
  void unfinishedFileLeavesTheOldOneAndNoDraft() throws IOException {
    Path path = Samples.copyFixture("east-1.backup", folder);
    try (var writer = new BackupWriter(path, Samples.SECRET, Samples.TERMS)) {
      writer.add(Samples.grant("carol", 1, Samples.BACKUP_LEASE));
      assertThatThrownBy(() -> writer.add(Samples.grant("dave", 1, Samples.LEASE)))
          .hasMessageContaining("another lease");
    }

    assertThat(path).hasBinaryContent(Samples.fixture("east-1.backup"));
    assertThat(folder).isDirectoryNotContaining("glob:**.draft");
  }
}
