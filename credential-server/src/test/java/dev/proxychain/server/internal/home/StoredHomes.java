package dev.proxychain.server.internal.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * Homes of earlier versions, each with a proxy's bundle and keys that were made for these tests.
 * They are never written again: later versions must go on opening them.
 */
enum StoredHomes {
  /** Schema 1, with no journal. */
  RELEASED("home-1.zip"),
  /** That home with a journal, after {@code user move alice --no-proxy}. */
  JOURNALED("home-2.zip"),
  /** That one with schema 2, and the realm acme.example. */
  WITH_REALMS("home-3.zip"),
  /** That one with schema 3, and call limits for that realm and its account pbx. */
  WITH_LIMITS("home-4.zip");

  static final Instant MADE = Instant.parse("2026-12-26T00:00:00Z");

  private final String resource;

  StoredHomes(String resource) {
    this.resource = resource;
  }

  /** Writes {@code home} and {@code edge.bundle}. */
  void unzipInto(Path folder) throws IOException {
    try (var zip =
        new ZipInputStream(StoredHomes.class.getResourceAsStream("/formats/" + resource))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
    }
  }
}
