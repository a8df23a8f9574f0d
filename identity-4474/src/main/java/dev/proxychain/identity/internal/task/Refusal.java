package dev.proxychain.identity.internal.task;

import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityFailure.Kind;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;

/** Ends a signing or a verification with a failure. */
public final class Refusal extends Exception {
  private static final int MAX_DETAIL_LENGTH = 300;

  private final Kind kind;

  public Refusal(Kind kind, String detail) {
    // No stack trace: anyone on the network can cause this, so it must be cheap.
    super(detail, null, false, false);
    this.kind = kind;
  }

  /** Blames an error on a step, unless it is a refusal already or means that we are busy. */
  public static Refusal of(Kind kind, String step, Throwable error) {
    Throwable cause =
        error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    String problem = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    return new Refusal(
        cause instanceof RejectedExecutionException ? Kind.UNAVAILABLE : kind,
        oneLine(step + ": " + problem));
  }

  /** Returns the failure for any error. One that nobody expected is our own fault: 503. */
  public static IdentityFailure failureOf(Throwable error) {
    Refusal refusal = of(Kind.UNAVAILABLE, "Unexpected error", error);
    return new IdentityFailure(refusal.kind, String.valueOf(refusal.getMessage()));
  }

  public Kind kind() {
    return kind;
  }

  // A library's message may quote what a stranger sent.
  private static String oneLine(String text) {
    return text.substring(0, Math.min(text.length(), MAX_DETAIL_LENGTH)).replaceAll("[^ -~]", "?");
  }
}
