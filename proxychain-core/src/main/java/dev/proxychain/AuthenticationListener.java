package dev.proxychain;

import org.jspecify.annotations.Nullable;

/**
 * Hears what an {@link Authenticator} decides, for logs and metrics. It is called on the request's
 * path, so it must not block. If it throws, the request gets 503.
 *
 * <pre>{@code
 * Authenticator.builder().listener(new AuthenticationListener() {
 *   public void onRefusal(RequestView request, Refusal refusal) {
 *     refusals.merge(refusal.reason(), 1, Integer::sum);
 *   }
 * });
 * }</pre>
 *
 * <p>Anyone on the network can cause a call, and the request still has its credentials: limit what
 * you log, and never log the whole request.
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
   * one that is challenged again because its credentials were of no use here. A servlet that
   * refuses an authenticated user in another's dialog calls it afterwards.
   */
  default void onRefusal(RequestView request, Refusal refusal) {}

  /** Called for each failed login whose source is certain. */
  default void onFailedLogin(FailedLogin failure) {}
}
