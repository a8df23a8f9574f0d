package dev.proxychain.server.internal.migration;

/** A row that cannot be imported. The message gives the cause and the fix, and never a secret. */
final class BadRow extends Exception {
  BadRow(String message) {
    super(message, null, false, false);
  }
}
