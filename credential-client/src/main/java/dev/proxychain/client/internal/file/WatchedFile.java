package dev.proxychain.client.internal.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** Notices that a file has been written or replaced. Not thread-safe. */
public final class WatchedFile {
  private record Stamp(@Nullable Object identity, FileTime modified, long size) {}

  private final Path path;
  private @Nullable Stamp seen;

  /** Starts to watch. Read the file after this, so that no change falls in between. */
  public WatchedFile(Path path) {
    this.path = path;
    this.seen = stamp();
  }

  public Path path() {
    return path;
  }

  /** Returns whether the file is there, and is not as it was at the last call. */
  public boolean hasChanged() {
    Stamp before = seen;
    seen = stamp();
    return seen != null && !seen.equals(before);
  }

  private @Nullable Stamp stamp() {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new Stamp(file.fileKey(), file.lastModifiedTime(), file.size());
    } catch (IOException e) {
      return null;
    }
  }
}
