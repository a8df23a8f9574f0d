package dev.proxychain.identity.internal.passport;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The PASSporTs that this library knows, by their {@code ppt}. */
public enum PassportType {
  PLAIN(null),
  /** RFC 8588. */
  SHAKEN("shaken"),
  /** A diversion (RFC 8946). */
  DIV("div"),
  /** Resource priority (RFC 8443). */
  RPH("rph"),
  /** Rich call data (RFC 9795). */
  RCD("rcd");

  private static final PassportType[] ALL = values();

  private final @Nullable String token;

  PassportType(@Nullable String token) {
    this.token = token;
  }

  /** Returns null for an unknown type. */
  public static @Nullable PassportType of(@Nullable Object ppt) {
    for (PassportType type : ALL) {
      if (Objects.equals(type.token, ppt)) {
        return type;
      }
    }
    return null;
  }

  public @Nullable String token() {
    return token;
  }

  /** Returns whether it vouches for the caller. The others count only beside one that does. */
  public boolean standsAlone() {
    return this == PLAIN || this == SHAKEN;
  }
}
