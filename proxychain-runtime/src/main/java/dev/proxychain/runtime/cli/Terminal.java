package dev.proxychain.runtime.cli;

import org.jspecify.annotations.Nullable;

/** Makes text from the network safe to show on a terminal. */
public final class Terminal {
  private Terminal() {}

  /** Returns the text with a question mark for each control or invisible character. */
  public static String printable(@Nullable Object text) {
    return String.valueOf(text).replaceAll("\\p{C}", "?");
  }
}
