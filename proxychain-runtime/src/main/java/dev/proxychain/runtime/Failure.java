package dev.proxychain.runtime;

/** Something refused or failed. The message is for an operator: the cause, then the fix. */
public class Failure extends RuntimeException {
  public Failure(String message) {
    super(message);
  }

  public Failure(String message, Throwable cause) {
    super(message, cause);
  }
}
