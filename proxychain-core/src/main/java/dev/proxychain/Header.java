package dev.proxychain;

/**
 * A header to add to a message.
 *
 * @param name such as {@code Proxy-Authenticate}
 * @param value the text after the colon
 */
public record Header(String name, String value) {
  /** Returns the name only, since the value may hold credentials. */
  @Override
  public String toString() {
    return name + ": <redacted>";
  }
}
