package dev.proxychain;

/**
 * What a user agent does about a 401 or 407. Only {@link #RETRY} is a reason to send the request
 * again; repeating a rejected password soon gets its source throttled.
 */
public enum ChallengeOutcome {
  /** Send the request again, with new credentials. */
  RETRY("the challenge can be answered"),

  /**
   * A Proxychain challenge did not prove that it came from the user's own network, or a network
   * that has proved itself before now asks for Digest. Do not fall back to a weaker scheme.
   */
  NETWORK_NOT_AUTHENTICATED("the network could not be authenticated"),

  /** The server challenged again after a Digest answer, so the password is wrong. */
  CREDENTIALS_REJECTED("the server did not accept the password"),

  /**
   * The account has no secret for the challenge's realm, or does not allow its scheme or know its
   * algorithm. A plain Digest server gives this to an account that allows only Proxychain.
   */
  NO_USABLE_CHALLENGE("no challenge was for a realm, scheme and algorithm that the account allows"),

  /** The server has kept challenging for 32 s, five times with no progress, or in many realms. */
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
