package dev.proxychain.server.internal.admin;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.directory.CallLimits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The call limits that a request names, as in {@link CallLimits}; null for one that it does not.
 */
public record LimitFields(@Nullable Integer maxCalls, @Nullable Integer callsPerMinute) {
  public static final LimitFields NONE = new LimitFields(null, null);
  public static final int MAX = 1_000_000;
  public static final String UNLIMITED = "unlimited";

  public static LimitFields of(CallLimits limits) {
    return new LimitFields(limits.maxCalls(), limits.callsPerMinute());
  }

  public LimitFields withMaxCalls(int limit) {
    return new LimitFields(limit, callsPerMinute);
  }

  public LimitFields withCallsPerMinute(int limit) {
    return new LimitFields(maxCalls, limit);
  }

  public CallLimits applyTo(CallLimits stored) {
    return new CallLimits(
        requireNonNullElse(maxCalls, stored.maxCalls()),
        requireNonNullElse(callsPerMinute, stored.callsPerMinute()));
  }

  /** Returns a limit as JSON and listings have it: a number, {@link #UNLIMITED}, or null. */
  public static @Nullable Object shown(int limit) {
    return switch (limit) {
      case CallLimits.UNSET -> null;
      case CallLimits.UNLIMITED -> UNLIMITED;
      default -> limit;
    };
  }

  /** Returns a limit for the audit log, which is empty if it is not set. */
  static String text(int limit) {
    return Objects.toString(shown(limit), "");
  }
}
