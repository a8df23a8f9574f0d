package dev.proxychain.runtime.file;

import dev.proxychain.internal.log.Causes;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Words for the file exceptions whose own message is only a path. */
public final class FileErrors {
  private FileErrors() {}

  /** Returns the cause and the fix for one of those, and {@link Causes#describe} for any other. */
  public static String describe(Throwable thrown) {
    Throwable cause = Causes.unwrap(thrown);
    String text = Causes.describe(cause);
    if (cause instanceof NoSuchFileException missing) {
      text = missing.getFile() + " does not exist. Check the path.";
    } else if (cause instanceof AccessDeniedException denied) {
      text = "No permission to use " + denied.getFile() + ". Run this as its owner.";
    } else if (cause instanceof FileAlreadyExistsException existing) {
      text = existing.getFile() + " already exists. Move it away, or choose another path.";
    }
    return Causes.oneLine(text);
  }
}
