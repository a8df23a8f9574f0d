package dev.proxychain;

/**
 * A header to add to a message, or a challenge to pass to {@link ClientExchange#onChallenge}.
 * Nothing here checks its text. Keep its value out of logs, since a password can be guessed from
 * credentials.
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
