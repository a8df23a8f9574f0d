package dev.proxychain;

import org.jspecify.annotations.Nullable;

/**
 * Hears what an {@link Authenticator} decides, for logs and metrics. It is called on the request's
 * path, so it must not block. If it throws, the request gets 503.
 */
public interface AuthenticationListener {
  /**
   * Called once for each request.
   *
   * @param scheme null if the request had no credentials that could be read
   */
  default void onVerdict(@Nullable Scheme scheme, Verdict verdict) {}

  /**
   * Called before {@link #onVerdict} for each request that is refused or cannot be checked, and for
   * one that is challenged again because its credentials were of no use here.
   */
  default void onRefusal(RequestView request, Refusal refusal) {}

  /** Called for each failed login whose source is certain. */
  default void onFailedLogin(FailedLogin failure) {}
}
