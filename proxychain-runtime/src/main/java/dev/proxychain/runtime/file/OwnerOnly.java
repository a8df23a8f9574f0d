package dev.proxychain.runtime.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.client.internal.file.PrivateFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;

/** Creates files and folders that no other user can open, from their first moment. */
public final class OwnerOnly {
  private static final int COPY_CHUNK = 1 << 20;

  private OwnerOnly() {}

  /** Creates the folder, unless it exists: then it may hold other things, and stays as it is. */
  public static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(requireNonNull(folder.toAbsolutePath().getParent()));
      Files.createDirectory(folder, permissions(folder, "rwx------"));
    }
  }

  public static FileChannel openOrCreate(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
        permissions(file, "rw-------"));
  }

  /** Fails, before any work is done for it, if the file exists or cannot be written. */
  public static void requireNew(Path file) throws IOException {
    if (Files.exists(file)) {
      throw new FileAlreadyExistsException(file.toString());
    }
    requireWritable(file);
  }

  /** Fails, before any work is done for it, if the file cannot be created or replaced. */
  public static void requireWritable(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException(file + " is not an ordinary file. Choose another path.");
    }
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(folder.toString());
    }
    if (!Files.isWritable(folder)) {
      throw new AccessDeniedException(folder.toString());
    }
  }

  /** Replaces the file in one step, and syncs it. */
  public static void write(Path file, String text) throws IOException {
    PrivateFile.write(file, text.getBytes(UTF_8));
  }

  /** Replaces the target in one step, and syncs it. */
  public static void copy(Path source, Path target) throws IOException {
    try (InputStream in = Files.newInputStream(source);
        var draft = new PrivateFile(target)) {
      for (long at = 0, size = Files.size(source); at < size; at += COPY_CHUNK) {
        draft.writeAt(at, in.readNBytes(COPY_CHUNK));
      }
      draft.commit();
    }
  }

  /** Deletes a file, or a folder and all in it, if it exists. Links are not followed. */
  public static void deleteTree(Path top) throws IOException {
    if (Files.exists(top)) {
      try (Stream<Path> tree = Files.walk(top)) {
        for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private static FileAttribute<?>[] permissions(Path path, String permissions) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
