package dev.proxychain.server.internal.database;

import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.stream.Stream;

/** The files of the embedded database, and the way that they are replaced. */
record H2Folder(Path path) {
  private static final int MAX_KEPT = 3;
  private static final DateTimeFormatter KEPT_AT =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

  Path journal() {
    return path.resolve("journal");
  }

  Path address() {
    return path.resolve("address");
  }

  /** Returns the folder for files that no later process needs. */
  Path temporary() throws IOException {
    return subfolder("tmp");
  }

  /** Deletes what a killed process has left. */
  void clearTemporary() throws IOException {
    try (Stream<Path> leftovers = Files.list(temporary())) {
      for (Path leftover : leftovers.toList()) {
        OwnerOnly.deleteTree(leftover);
      }
    }
  }

  /** Puts a synced draft in the target's place, in one step. */
  void install(Path draft, Path target) throws IOException {
    handOver(draft);
    PrivateFile.replace(draft, target);
  }

  /** Returns the folder of the files that were replaced. */
  Path kept() {
    return path.resolve("kept");
  }

  /** Moves a file that is about to be replaced to {@link #kept}, and drops the oldest there. */
  void keep(Path file) throws IOException {
    if (Files.notExists(file) || Files.size(file) == 0) {
      return;
    }
    String suffix = "-" + file.getFileName();
    Path folder = subfolder("kept");
    try (Stream<Path> all = Files.list(folder)) {
      Stream<Path> earlier = all.filter(one -> one.toString().endsWith(suffix));
      for (Path old : earlier.sorted(Comparator.reverseOrder()).skip(MAX_KEPT - 1).toList()) {
        Files.delete(old);
      }
    }
    Files.move(file, folder.resolve(KEPT_AT.format(Instant.now()) + suffix));
  }

  /**
   * Returns where H2's file is kept after a crash in the middle of a change. That is routine, so
   * each replaces the last, and none displaces a damaged file.
   */
  Path unfinished() throws IOException {
    return subfolder("kept").resolve("unfinished.mv.db");
  }

  private Path subfolder(String name) throws IOException {
    Path folder = path.resolve(name);
    if (!Files.isDirectory(folder)) {
      OwnerOnly.createFolder(folder);
      handOver(folder);
    } else if (isPosix()
        && !Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OWNER_EXECUTE)) {
      // A restore may end with "chmod 600 db/*".
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
    return folder;
  }

  private boolean isPosix() {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  // Made by root, it must still be writable by the user that the server runs as.
  private void handOver(Path file) throws IOException {
    UserPrincipal owner = Files.getOwner(path);
    if (!owner.equals(Files.getOwner(file)) && "root".equals(System.getProperty("user.name"))) {
      Files.setOwner(file, owner);
    }
  }
}
