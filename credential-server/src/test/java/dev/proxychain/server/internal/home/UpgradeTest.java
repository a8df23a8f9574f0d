package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.backup.BackupFile;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code formats/home-1.zip} is a home with schema 1 and a proxy's bundle, with keys that were made
 * for this test. {@code home-2.zip} is that home with a journal, after {@code user move alice
 * --no-proxy}. They are never written again: later versions must go on opening them.
 */
class UpgradeTest {
  private static final Instant MADE = Instant.parse("2026-12-26T00:00:00Z");
  private static final String H2 = "home/db/accounts.mv.db";

  @TempDir Path folder;

  @Test
  void homeWithSchema1OpensWhole() throws IOException {
    unzip("/formats/home-1.zip");

    try (var server = new TestServer(folder.resolve("home"), new ManualClock(MADE))) {
      assertThat(server.home().accounts().find(List.of("alice")).get("alice").user().secrets())
          .isEqualTo(TestServer.user("alice").secrets());
      assertThat(server.admin("", "user", "list").done().lines().skip(1))
          .containsExactly(
              "alice\ttrue\tpc,digest\tedge\ttel:+15550100", "bob\tfalse\tdigest\t-\t-");
      assertThat(server.admin("", "audit").done()).contains("\tuser disable\tbob");

      Path backup = folder.resolve("edge.backup");
      server.admin("", "backup", "edge", "--out=" + backup).done();
      try (var file =
          BackupFile.open(backup, Bundle.read(folder.resolve("edge.bundle")).secret())) {
        assertThat(file.find("alice").profile().aliases()).containsExactly("tel:+15550100");
        assertThat(file.find("bob")).isNull();
      }
    }
  }

  @Test
  void backupOfARelease1HomeIsRestoredOverItsLaterChanges() throws IOException {
    unzip("/formats/home-1.zip");
    byte[] backup = Files.readAllBytes(folder.resolve(H2));
    run("user", "remove", "alice").done();

    Files.write(folder.resolve(H2), backup);

    assertThat(run("user", "list").done()).contains("alice\ttrue", "bob\tfalse");
  }

  @Test
  void release1FileThatIsCutShortIsRefusedAndLeftAsItIs() throws IOException {
    unzip("/formats/home-1.zip");
    byte[] whole = Files.readAllBytes(folder.resolve(H2));

    for (int length : new int[] {whole.length - (16 << 10), whole.length / 2}) {
      byte[] cut = Arrays.copyOf(whole, length);
      Files.write(folder.resolve(H2), cut);
      run("user", "list").failed(1, "may lack acknowledged changes");
      assertThat(folder.resolve(H2)).hasBinaryContent(cut);
    }
  }

  @Test
  void homeWithJournal1OpensAndIsRebuiltWhole() throws IOException {
    unzip("/formats/home-2.zip");
    run("user", "enable", "bob").done();
    assertThat(folder.resolve("home/db/kept")).doesNotExist();

    Files.delete(folder.resolve(H2));

    assertThat(run("user", "list").done().lines().skip(1))
        .containsExactly("alice\ttrue\tpc,digest\t-\ttel:+15550100", "bob\ttrue\tdigest\t-\t-");
  }

  private Outcome run(String... args) {
    return Outcome.of(folder.resolve("home"), new ManualClock(MADE), "", args);
  }

  private void unzip(String resource) throws IOException {
    try (var zip = new ZipInputStream(getClass().getResourceAsStream(resource))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
    }
  }
}
