package dev.proxychain.server.internal.token;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A token of the HTTP API, without its secret.
 *
 * @param realm the real name of the only realm that it is for, or null for the whole deployment
 */
public record AdminToken(String name, @Nullable String realm, boolean readOnly, Instant created) {
  private static final String ACTOR_PREFIX = "token:";

  /** Returns its name in the audit log. */
  public String actor() {
    return ACTOR_PREFIX + name + (realm == null ? "" : "@" + realm);
  }

  /** Returns whether an actor in the audit log is a token that was held to this realm. */
  public static boolean isActorOf(String realm, String actor) {
    return actor.startsWith(ACTOR_PREFIX) && actor.endsWith("@" + realm);
  }
}
