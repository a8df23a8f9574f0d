package dev.proxychain.server;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.server.internal.admin.LimitFields;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A limit on an account's calls, which each proxy counts for itself. Immutable. */
public final class CallLimit {
  /** For an account, whatever its realm has. For a realm, no limit. */
  public static final CallLimit DEFAULT = new CallLimit(CallLimits.UNSET);

  /** No limit, whatever the realm has. */
  public static final CallLimit UNLIMITED = new CallLimit(CallLimits.UNLIMITED);

  final int value;

  CallLimit(int value) {
    this.value = value;
  }

  /**
   * Returns a limit of this many calls. With 0 the account makes none.
   *
   * @throws IllegalArgumentException unless it is from 0 to 1,000,000
   */
  public static CallLimit of(int calls) {
    if (calls < 0 || calls > LimitFields.MAX) {
      throw new IllegalArgumentException("A limit is from 0 to " + LimitFields.MAX + " calls");
    }
    return new CallLimit(calls);
  }

  /** Returns the number of calls, unless this is {@link #DEFAULT} or {@link #UNLIMITED}. */
  public OptionalInt calls() {
    return equals(DEFAULT) || equals(UNLIMITED) ? OptionalInt.empty() : OptionalInt.of(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CallLimit limit && limit.value == value;
  }

  @Override
  public int hashCode() {
    return value;
  }

  @Override
  public String toString() {
    return Objects.toString(LimitFields.shown(value), "default");
  }
}
