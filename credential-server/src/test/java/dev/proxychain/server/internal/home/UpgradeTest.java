package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.backup.BackupFile;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code formats/home-1.zip} is a home with schema 1 and a proxy's bundle, with keys that were made
 * for this test. It is never written again: later versions must go on opening it.
 */
class UpgradeTest {
  private static final Instant MADE = Instant.parse("2026-12-26T00:00:00Z");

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
        assertThat(file.find("alice").aliases()).containsExactly("tel:+15550100");
        assertThat(file.find("bob")).isNull();
      }
    }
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
