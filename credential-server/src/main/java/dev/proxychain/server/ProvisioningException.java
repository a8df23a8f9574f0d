package dev.proxychain.server;

import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.change.Refusal;

/**
 * A call of {@link Provisioning} or {@link EmbeddedServer} that was refused or failed. Branch on
 * its {@link #reason}. Its message is for an operator, may change and holds no secret; the class of
 * its cause is not API.
 */
public final class ProvisioningException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why. Nothing has changed, except perhaps after {@link #FAILED}. */
  public enum Reason {
    /** A value breaks a rule. */
    INVALID,
    /** There is no such realm, account, number or proxy. */
    NOT_FOUND,
    /** The name, host, number or network is taken, or the realm cannot be removed. */
    CONFLICT,
    /** It has changed since it was read. Read it again, and repeat the change. */
    CHANGED,
    /** The home or its database could not be used. A change is there whole, or not at all. */
    FAILED
  }

  private final Reason reason;
  private final String field;

  ProvisioningException(Failure cause) {
    super(cause.getMessage(), cause);
    this.reason = cause instanceof Refusal refusal ? reasonOf(refusal) : Reason.FAILED;
    this.field = cause instanceof Refusal refusal ? refusal.field() : "";
  }

  private static Reason reasonOf(Refusal refusal) {
    return switch (refusal.kind()) {
      case INVALID -> Reason.INVALID;
      case NOT_FOUND -> Reason.NOT_FOUND;
      case CONFLICT -> Reason.CONFLICT;
      case VERSION_MISMATCH -> Reason.CHANGED;
    };
  }

  /** Returns why. Later releases may add reasons. */
  public Reason reason() {
    return reason;
  }

  /** Returns what is at fault, such as {@code realm} or {@code callerId}; empty if it failed. */
  public String field() {
    return field;
  }
}
