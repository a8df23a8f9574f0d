package dev.proxychain.client.internal.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that is refused. The message names the file, the cause and the fix. */
public final class UnusableFileException extends IOException {

  /**
   * @param kind such as "bundle"
   * @param problem continues the sentence that starts with the file's name
   */
  public UnusableFileException(String kind, Path file, String problem) {
    super("The " + kind + " " + file + " " + problem);
  }

  /** Opens a file for reading, and says in words why if that fails. */
  public static FileChannel open(String kind, Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new UnusableFileException(kind, file, "is a folder; name the file itself");
    }
    try {
      return FileChannel.open(file);
    } catch (NoSuchFileException e) {
      throw new UnusableFileException(kind, file, "does not exist; check the path");
    } catch (AccessDeniedException e) {
      throw new UnusableFileException(kind, file, "cannot be read; check its owner and mode");
    }
  }

  /** Refuses a file whose format is not the one version that this release reads. */
  public static void requireVersion(String kind, Path file, int found, int known)
      throws UnusableFileException {
    if (found != known) {
      throw new UnusableFileException(
          kind,
          file,
          "has format version %d, and this release reads version %d; upgrade Proxychain"
              .formatted(found, known));
    }
  }
}
