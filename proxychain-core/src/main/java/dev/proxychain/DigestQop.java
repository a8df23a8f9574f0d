package dev.proxychain;

/**
 * Digest's quality of protection (RFC 7616 section 3.3), for {@link
 * Authenticator.Builder#digestQop}. Neither value covers From, To or Contact, which only TLS or
 * Proxychain keeps from being changed.
 */
public enum DigestQop {
  /** Covers the method and the URI. */
  AUTH,

  /** Covers the body too. */
  AUTH_INT;

  /** Returns the name that stands in headers. */
  public String token() {
    return this == AUTH ? "auth" : "auth-int";
  }
}
