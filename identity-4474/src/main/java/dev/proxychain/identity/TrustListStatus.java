package dev.proxychain.identity;

import java.net.URI;
import java.time.Instant;
import java.util.Optional;

/**
 * The state of one of the policy administrator's lists, for monitoring.
 *
 * @param expires when the copy in use goes stale; empty if there has been no good copy
 * @param problem why the last attempt to renew or to store it failed; empty if it succeeded
 */
public record TrustListStatus(
    Kind kind, URI source, Optional<Instant> expires, Optional<String> problem) {
  /** What is listed. */
  public enum Kind {
    /** The approved CAs. */
    CA_LIST,
    /** Revoked certificates. */
    CRL
  }
}
