package dev.proxychain.internal.directory;

/**
 * How many calls an account may make through one proxy. Each is a count, {@link #UNSET} or {@link
 * #UNLIMITED}.
 *
 * @param maxCalls at one time
 */
public record CallLimits(int maxCalls, int callsPerMinute) {
  /** For an account, its realm's default; for a realm, no limit. */
  public static final int UNSET = -1;

  public static final int UNLIMITED = Integer.MAX_VALUE;
  public static final CallLimits NONE = new CallLimits(UNSET, UNSET);

  /** Returns the limits in force, none of which is unset. */
  public CallLimits withDefaults(CallLimits realm) {
    return new CallLimits(
        firstSet(maxCalls, realm.maxCalls), firstSet(callsPerMinute, realm.callsPerMinute));
  }

  private static int firstSet(int own, int fallback) {
    if (own != UNSET) {
      return own;
    }
    return fallback != UNSET ? fallback : UNLIMITED;
  }
}
