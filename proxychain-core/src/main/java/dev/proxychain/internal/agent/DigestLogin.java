package dev.proxychain.internal.agent;

/** A name and password for one realm. */
public record DigestLogin(String username, String realm, String password) {
  @Override
  public String toString() {
    return username + "@" + realm;
  }
}
