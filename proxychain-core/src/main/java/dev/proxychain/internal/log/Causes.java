package dev.proxychain.internal.log;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;

/** Exceptions as text for an operator. */
public final class Causes {
  private static final Pattern LINE_BREAK = Pattern.compile("\\s*[\\p{Cc}\\u2028\\u2029]+\\s*");

  private Causes() {}

  /** Returns what went wrong on one line, since a peer may have chosen part of it. */
  public static String describe(Throwable thrown) {
    Throwable cause = thrown.getCause();
    String message = thrown.getMessage();
    if (cause != null && (message == null || message.equals(cause.toString()))) {
      return describe(cause);
    }
    if (thrown instanceof NoSuchFileException missing) {
      message = missing.getFile() + " does not exist. Check the path.";
    } else if (thrown instanceof AccessDeniedException denied) {
      message = "No permission to use " + denied.getFile() + ". Run this as its owner.";
    } else if (thrown instanceof FileAlreadyExistsException existing) {
      message = existing.getFile() + " already exists. Move it away, or choose another path.";
    }
    return oneLine(message == null ? thrown.toString() : message);
  }

  public static String oneLine(String text) {
    return LINE_BREAK.matcher(text.strip()).replaceAll(" ");
  }
}
