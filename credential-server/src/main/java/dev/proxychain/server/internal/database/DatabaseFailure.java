package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import java.sql.SQLException;
import java.util.Set;
import org.h2.api.ErrorCode;

/** The database could not be reached, or refused a statement. */
public final class DatabaseFailure extends Failure {
  private static final String H2_WRITE_FAILED = "H2 could not write to its file";
  private static final Set<String> H2_CLOSED =
      Set.of("" + ErrorCode.DATABASE_IS_CLOSED, "" + ErrorCode.DATABASE_CALLED_AT_SHUTDOWN);

  private final String state;
  private final boolean h2WriteFailed;

  DatabaseFailure(Exception cause) {
    super(
        "The database failed: %s. Check that it runs, can be reached and has free space."
            .formatted(reason(cause)),
        cause);
    state = cause instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
    // Only at the start, since the rest of a reason may quote a user's text.
    h2WriteFailed = reason(cause).startsWith(H2_WRITE_FAILED);
  }

  /** Returns whether a row with the same key exists already. */
  public boolean isDuplicate() {
    return state.startsWith("23");
  }

  boolean leavesH2Unusable() {
    return H2_CLOSED.contains(state) || h2WriteFailed;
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
    return FileErrors.describe(thrown)
        .replaceFirst(
            "^(General error|IO Exception).*MVStoreException: Writing to.*", H2_WRITE_FAILED)
        .replaceFirst("^Database is already closed.*", "H2 has closed the database")
        .replaceFirst("; SQL statement:.*|\\.$", "")
        .replaceAll("jdbc:\\S+", "<its URL>");
  }
}
