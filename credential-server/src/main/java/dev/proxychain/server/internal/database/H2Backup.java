package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.journal.DamagedJournalException;
import dev.proxychain.server.internal.journal.Journal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes a zip of a plain H2 file, built from the journal. A copy of the live file could hold half
 * a transaction, and once restored would be taken for a file that has lost changes.
 */
final class H2Backup {
  private H2Backup() {}

  static void write(H2Folder folder, DatabaseAddress login, Path target) throws IOException {
    H2File copy = new H2File(folder.path(), login).draftIn(folder.temporary());
    try {
      try (Journal journal = Journal.openToRead(folder.journal());
          H2Instance h2 = copy.open()) {
        Replay.run(journal, h2);
        h2.requireShutDown();
      }
      Path zip = copy.folder().resolve("backup.zip");
      try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)))) {
        out.putNextEntry(new ZipEntry(H2File.NAME));
        Files.copy(copy.path(), out);
      }
      OwnerOnly.copy(zip, target);
    } catch (DamagedJournalException e) {
      throw new Failure(
          "Nothing was backed up: %s. Restart the server, which writes it anew."
              .formatted(e.getMessage()),
          e);
    } finally {
      OwnerOnly.deleteTree(copy.folder());
    }
  }
}
