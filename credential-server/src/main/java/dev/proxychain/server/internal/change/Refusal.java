package dev.proxychain.server.internal.change;

import dev.proxychain.runtime.Failure;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An admin request that was refused for its content, and changed nothing. The message has no
 * secret.
 */
public final class Refusal extends Failure {
  /** Why it was refused. */
  public enum Kind {
    INVALID,
    NOT_FOUND,
    CONFLICT,
    VERSION_MISMATCH
  }

  private final Kind kind;
  private final String field;

  private Refusal(Kind kind, String field, String message) {
    super(message);
    this.kind = kind;
    this.field = field;
  }

  public static Refusal invalid(String field, String message) {
    return new Refusal(Kind.INVALID, field, message);
  }

  public static Refusal notFound(String field, String message) {
    return new Refusal(Kind.NOT_FOUND, field, message);
  }

  public static Refusal conflict(String field, String message) {
    return new Refusal(Kind.CONFLICT, field, message);
  }

  /**
   * Refuses unless nothing is expected, or the actual version is.
   *
   * @param actual null if the thing does not exist
   */
  public static void requireVersion(@Nullable Long expected, @Nullable Long actual) {
    if (expected != null && !expected.equals(actual)) {
      throw new Refusal(
          Kind.VERSION_MISMATCH,
          "version",
          "It has changed since that version was read. Read it again, and repeat the change.");
    }
  }

  /** Runs a parser, and blames its {@link IllegalArgumentException} on the field. */
  public static <T> T parsing(String field, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      throw invalid(field, e.getMessage() + ".");
    }
  }

  /** Runs a look-up, and returns nothing if it is refused as not found. */
  public static <T> Optional<T> ifFound(Supplier<T> lookUp) {
    try {
      return Optional.of(lookUp.get());
    } catch (Refusal e) {
      if (e.kind != Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  public Kind kind() {
    return kind;
  }

  /** Returns what is at fault, such as {@code realm}, {@code name} or {@code callerId}. */
  public String field() {
    return field;
  }
}
