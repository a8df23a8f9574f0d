package dev.proxychain;

/** What a user agent does about a 401 or 407. */
public enum ChallengeOutcome {
  /** Send the request again, with new credentials. */
  RETRY("the challenge can be answered"),

  /** The challenge did not prove that it came from the user's own network. */
  NETWORK_NOT_AUTHENTICATED("the network could not be authenticated"),

  /** The server challenged again after a Digest answer, so the password is wrong. */
  CREDENTIALS_REJECTED("the server did not accept the password"),

  /** There is no secret for the challenge's realm, or its scheme or algorithm is unknown. */
  NO_USABLE_CHALLENGE("no challenge was for a known realm, scheme and algorithm"),

  /** The server has kept challenging for 32 s, or five times with no progress. */
  GAVE_UP("the server kept challenging the request");

  private final String message;

  ChallengeOutcome(String message) {
    this.message = message;
  }

  /** Returns a sentence fragment for a person to read. */
  public String message() {
    return message;
  }
}
