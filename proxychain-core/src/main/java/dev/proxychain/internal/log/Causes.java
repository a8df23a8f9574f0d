package dev.proxychain.internal.log;

import java.util.regex.Pattern;

/** Exceptions as text for an operator. */
public final class Causes {
  private static final Pattern LINE_BREAK = Pattern.compile("\\s*[\\p{Cc}\\u2028\\u2029]+\\s*");

  private Causes() {}

  /** Returns what went wrong on one line, since a peer may have chosen part of it. */
  public static String describe(Throwable thrown) {
    Throwable telling = unwrap(thrown);
    String message = telling.getMessage();
    return oneLine(message == null ? telling.toString() : message);
  }

  /** Skips the exceptions that add nothing to their cause. */
  public static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown.getCause();
    String message = thrown.getMessage();
    return cause != null && (message == null || message.equals(cause.toString()))
        ? unwrap(cause)
        : thrown;
  }

  public static String oneLine(String text) {
    return LINE_BREAK.matcher(text.strip()).replaceAll(" ");
  }
}
