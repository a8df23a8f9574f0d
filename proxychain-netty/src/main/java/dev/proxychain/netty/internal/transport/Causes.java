package dev.proxychain.netty.internal.transport;

/** Exceptions as text for the log. */
public final class Causes {
  private Causes() {}

  /** Returns what went wrong, on one line, since a peer may have chosen part of it. */
  public static String describe(Throwable thrown) {
    Throwable cause = thrown.getCause();
    String message = thrown.getMessage();
    if (cause != null && (message == null || message.equals(cause.toString()))) {
      return describe(cause);
    }
    return (message == null ? thrown.toString() : message).replaceAll("[\\p{Cc}\\p{Z}]+", " ");
  }
}
