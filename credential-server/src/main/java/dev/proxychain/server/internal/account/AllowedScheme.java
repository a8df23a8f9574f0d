package dev.proxychain.server.internal.account;

import java.util.Locale;

/** A scheme that an account may allow. Both versions of Proxychain count as one. */
public enum AllowedScheme {
  PC,
  DIGEST;

  /** Returns the spelling of the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
