package dev.proxychain.internal.sip;

/** Text that cannot be read. The message never quotes that text, so it is safe to log or send. */
public final class MalformedException extends Exception {
  public MalformedException(String problem) {
    // No stack trace: anyone on the network can cause this, so it must be cheap.
    super(problem, null, false, false);
  }

  /** Returns what is wrong, fit for a reason phrase. */
  public String problem() {
    return String.valueOf(getMessage());
  }
}
