package dev.proxychain.benchmarks.testbed.load;

/**
 * The kind of calls that the generator makes. Each is INVITE, 180, 200 and ACK, and then usually
 * BYE at once.
 */
public record Load(Login login, Bye bye, Link callerSide, Link calleeSide) {
  /** How a call ends. */
  public enum Bye {
    OMITTED,
    PLAIN,
    AUTHENTICATED
  }

  /** Returns calls over UDP, of which only INVITE is authenticated. */
  public static Load of(Login login) {
    return new Load(login, Bye.PLAIN, Link.UDP, Link.UDP);
  }

  public Load withAuthenticatedBye() {
    return new Load(login, Bye.AUTHENTICATED, callerSide, calleeSide);
  }

  public Load withoutBye() {
    return new Load(login, Bye.OMITTED, callerSide, calleeSide);
  }

  public Load withCallerSide(Link link) {
    return new Load(login, bye, link, calleeSide);
  }

  public Load withCalleeSide(Link link) {
    return new Load(login, bye, callerSide, link);
  }
}
