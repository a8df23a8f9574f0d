package dev.proxychain.server.internal.database;

import java.util.UUID;

/**
 * Where the accounts are.
 *
 * @param url empty for H2 in the home folder
 * @param user empty if the URL names one, or none is needed; so too the password
 */
public record DatabaseAddress(String url, String user, String password) {

  /** Returns the address of a new H2 database, with a password that only its home will know. */
  public static DatabaseAddress embedded() {
    return new DatabaseAddress("", "proxychain", UUID.randomUUID().toString());
  }

  public boolean isEmbedded() {
    return url.isEmpty();
  }

  // The URL may hold a password too.
  @Override
  public String toString() {
    return "DatabaseAddress[<redacted>]";
  }
}
