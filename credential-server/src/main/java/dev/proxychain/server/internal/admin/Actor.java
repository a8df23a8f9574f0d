package dev.proxychain.server.internal.admin;

import dev.proxychain.server.internal.change.AuditLog;
import org.jspecify.annotations.Nullable;

/**
 * The user or token on whose behalf an admin operation runs.
 *
 * @param name for the audit log
 * @param realm null, or the real name of the only realm that it sees: others are not found, not
 *     listed and not named in messages. Which operations it may use is for the caller to decide.
 */
public record Actor(String name, @Nullable String realm) {
  /** Returns an actor that sees every realm. */
  public static Actor named(String name) {
    return new Actor(name, null);
  }

  /** Returns the user who runs this process. */
  public static Actor systemUser() {
    return named(AuditLog.systemUser());
  }

  boolean sees(String realmName) {
    return realm == null || realm.equals(realmName);
  }
}
