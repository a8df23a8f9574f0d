package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.digest.Ha1Kind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What an import can read from a column. {@link Layout} says under which heading. */
enum Column {
  USERNAME(null),
  /** The number at which the account is called, where that is not its name. */
  NUMBER(null),
  DOMAIN(null),
  REALM(null),
  PASSWORD(null),
  HA1(Ha1Kind.MD5),
  MD5_CRED(Ha1Kind.MD5),
  HA1B(Ha1Kind.MD5_WITH_REALM),
  HA1_SHA256(Ha1Kind.SHA_256),
  HA1_SHA512T256(Ha1Kind.SHA_512_256),
  /** Which of the secrets counts, in Asterisk. */
  AUTH_TYPE(null),
  /** The channel driver, in FreePBX. */
  TECH(null),
  DISABLED(null),
  ENABLED(null),
  ALIASES(null);

  /** The hash that this column holds, if it holds one. */
  final @Nullable Ha1Kind kind;

  Column(@Nullable Ha1Kind kind) {
    this.kind = kind;
  }

  boolean isSecret() {
    return this == PASSWORD || kind != null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
