package dev.proxychain.server.internal.database;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;

/** The database could not be reached, or refused a statement. The advice follows from the cause. */
public final class DatabaseFailure extends Failure {
  /** The SQL states with which the journal fails. */
  static final String IO_ERROR = "58030";

  static final String NOT_ADMITTED = "PC001";

  static final String NO_SPACE = "No space left on device";

  private static final String H2_WRITE_FAILED = "H2 could not write to its file";
  private static final String H2_HAS_CLOSED = "H2 has closed the database";
  private static final Set<String> H2_CLOSED =
      Set.of(
          NOT_ADMITTED,
          "" + ErrorCode.DATABASE_IS_CLOSED,
          "" + ErrorCode.DATABASE_CALLED_AT_SHUTDOWN,
          // For a moment during a rebuild there is no file.
          "" + ErrorCode.REMOTE_DATABASE_NOT_FOUND_1,
          "" + ErrorCode.UNSUPPORTED_LOCK_METHOD_1);
  private static final Set<Integer> H2_DAMAGE =
      Set.of(
          DataUtils.ERROR_READING_FAILED,
          DataUtils.ERROR_FILE_CORRUPT,
          DataUtils.ERROR_CHUNK_NOT_FOUND);

  // MariaDB has these only as its own codes.
  private static final Set<Integer> MARIADB_FULL = Set.of(1021, 1114);
  private static final int MARIADB_LOCK_WAIT = 1205;

  private enum Kind {
    MISSING_TABLE("Check that it is this home's database, or restore it from a backup."),
    WRONG_LOGIN("Check the database's user and password."),
    BLOCKED("Another change or session may hold a lock. Try again once that has ended."),
    BUSY("All its connections are in use, or it is slow to answer."),
    FAILED_WRITE("Check its disk, and the free space there."),
    DAMAGED_FILE("H2's file is damaged, and is rebuilt from the journal. Try again."),
    H2_CLOSED("The server is stopping or repairing it, and logs why. Try again."),
    H2_SERVER_GONE("The server that shares it has stopped. See 'audit' for what was done."),
    UNREACHABLE("Check that it runs and can be reached."),
    OTHER("");

    private final String advice;

    Kind(String advice) {
      this.advice = advice;
    }
  }

  private final String state;
  private final Kind kind;

  DatabaseFailure(Exception cause) {
    this(cause, kindOf(cause));
  }

  private DatabaseFailure(Exception cause, Kind kind) {
    super("The database failed: %s. %s".formatted(reason(cause), kind.advice).strip(), cause);
    this.state = stateOf(cause);
    this.kind = kind;
  }

  private static List<Throwable> chainOf(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).toList();
  }

  private static String stateOf(Throwable thrown) {
    return chainOf(thrown).stream()
        .flatMap(one -> Stream.ofNullable(one instanceof SQLException e ? e.getSQLState() : null))
        .findFirst()
        .orElse("");
  }

  // By states and codes, since a message may quote a user's text.
  private static Kind kindOf(Exception cause) {
    for (Throwable one : chainOf(cause)) {
      if (one instanceof MVStoreException h2 && H2_DAMAGE.contains(h2.getErrorCode())) {
        return Kind.DAMAGED_FILE;
      }
      if ((one instanceof MVStoreException h2
              && h2.getErrorCode() == DataUtils.ERROR_WRITING_FAILED)
          || summary(one).startsWith(H2_WRITE_FAILED)
          || NO_SPACE.equals(one.getMessage())) {
        return Kind.FAILED_WRITE;
      }
      if (one instanceof SQLException sql && MARIADB_FULL.contains(sql.getErrorCode())) {
        return Kind.FAILED_WRITE;
      }
      if (one instanceof SQLException sql && sql.getErrorCode() == MARIADB_LOCK_WAIT) {
        return Kind.BLOCKED;
      }
    }
    if (reason(cause).startsWith(H2_HAS_CLOSED)) {
      return Kind.H2_CLOSED;
    }
    // The pool says this when it has waited in vain, with a cause if it could not connect.
    if (cause instanceof SQLTransientConnectionException
        && cause.getCause() == null
        && stateOf(cause).isEmpty()) {
      return Kind.BUSY;
    }
    return kindOf(stateOf(cause));
  }

  private static Kind kindOf(String state) {
    if (H2_CLOSED.contains(state)) {
      return Kind.H2_CLOSED;
    }
    if (state.equals("" + ErrorCode.CONNECTION_BROKEN_1)) {
      return Kind.H2_SERVER_GONE;
    }
    return switch (state) {
      case "42S02", "42S03", "42S04", "42P01" -> Kind.MISSING_TABLE;
      case "28000", "28P01" -> Kind.WRONG_LOGIN;
      // Lock and statement time-outs, and deadlocks.
      case "HYT00", "55P03", "57014", "70100", "40001", "40P01" -> Kind.BLOCKED;
      case "53100", IO_ERROR -> Kind.FAILED_WRITE;
      default -> state.startsWith("08") || state.startsWith("57P") ? Kind.UNREACHABLE : Kind.OTHER;
    };
  }

  /** Returns whether a row with the same key exists already. */
  public boolean isDuplicate() {
    return state.startsWith("23");
  }

  /** Returns whether the database undid the transaction to let another go on. */
  public boolean isDeadlock() {
    return state.equals("40001") || state.equals("40P01");
  }

  public boolean isMissingTable() {
    return kind == Kind.MISSING_TABLE;
  }

  boolean isWrongLogin() {
    return kind == Kind.WRONG_LOGIN;
  }

  boolean isDamagedFile() {
    return kind == Kind.DAMAGED_FILE;
  }

  /** Returns whether the server that shares H2 is gone, or does not have it open just now. */
  boolean isH2Away() {
    return kind == Kind.H2_CLOSED || kind == Kind.H2_SERVER_GONE;
  }

  boolean isUnreachable() {
    return kind == Kind.UNREACHABLE;
  }

  boolean isSilence() {
    return chainOf(this).stream().anyMatch(SocketTimeoutException.class::isInstance);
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
            "^((General error|IO Exception).*MVStoreException: )?Writing to .*", H2_WRITE_FAILED)
        .replaceFirst("^(Database is already closed|Unsupported file lock method).*", H2_HAS_CLOSED)
        .replaceFirst("^(General error: \"org\\S+ )?This store is closed.*", H2_HAS_CLOSED)
        .replaceFirst("^Database \".*allow remote database creation.*", H2_HAS_CLOSED)
        // The rest of this message quotes the row.
        .replaceFirst("^Map entry <.*", "a row is locked")
        .replaceFirst("; SQL statement:.*| \\[\\d+-\\d+]$|\\.$", "")
        .replaceAll("jdbc:\\S+", "<its URL>");
  }
}
