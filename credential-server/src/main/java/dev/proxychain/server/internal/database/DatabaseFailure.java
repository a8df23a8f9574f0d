package dev.proxychain.server.internal.database;

import dev.proxychain.server.internal.cli.Failure;
import java.sql.SQLException;

/** The database could not be reached, or refused a statement. */
public final class DatabaseFailure extends Failure {
  private final String state;

  DatabaseFailure(Exception cause) {
    super(
        "The database failed: %s. Check that it runs, can be reached and has free space."
            .formatted(reason(cause)),
        cause);
    state = cause instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
  }

  /** Returns whether a row with the same key exists already. */
  public boolean isDuplicate() {
    return state.startsWith("23");
  }

  public boolean isMissingTable() {
    return state.startsWith("42S") || state.equals("42P01");
  }

  /** Returns the cause, which pools and drivers wrap, without the statement or the URL. */
  public static String reason(Throwable thrown) {
    Throwable cause = thrown;
    while (cause.getCause() instanceof SQLException inner) {
      cause = inner;
    }
    Throwable root = cause;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason = summary(cause);
    return reason.contains(summary(root)) ? reason : reason + " (" + summary(root) + ")";
  }

  private static String summary(Throwable thrown) {
    return describe(thrown)
        .replaceFirst("; SQL statement:.*|\\.$", "")
        .replaceAll("jdbc:\\S+", "<its URL>");
  }
}
