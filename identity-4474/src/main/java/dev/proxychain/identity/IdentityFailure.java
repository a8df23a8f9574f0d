package dev.proxychain.identity;

/**
 * Why a request was not verified or could not be signed.
 *
 * @param kind gives the response
 * @param detail for the log only: it would tell a stranger too much. It is one line of text.
 */
public record IdentityFailure(Kind kind, String detail) implements IdentityVerdict, SigningResult {

  /** The failures, each with its response. */
  public enum Kind {
    /** A request that was to be signed cannot be read. */
    MALFORMED(400, "Bad Request"),
    /** Date or {@code iat} is too far from now, in either direction. */
    STALE_DATE(403, "Stale Date"),
    /** The signature has been used before, for another call or too long ago. */
    REPLAYED(403, "Replayed Identity"),
    /** The identity is genuine, but the allow or deny list excludes it. */
    BLOCKED(403, "Caller Blocked"),
    /** There is no Identity header. */
    MISSING(428, "Use Identity Header"),
    /** Every Identity header has a {@code ppt} that this library does not know. */
    UNSUPPORTED_PASSPORT(428, "Use Supported PASSporT Format"),
    /** The certificate could not be fetched or read. */
    CERTIFICATE_UNAVAILABLE(436, "Bad Identity Info"),
    /** The certificate is untrusted, expired, revoked or weak. */
    CERTIFICATE_UNTRUSTED(437, "Unsupported Certificate"),
    /** The verifier does not accept the algorithm. The signer may try rsa-sha1. */
    ALGORITHM_UNSUPPORTED(437, "Signature Algorithm Not Supported"),
    /** The signature is wrong, or the signer has no authority over the caller's address. */
    INVALID(438, "Invalid Identity Header"),
    /** A limit was reached, or something failed on our side. */
    UNAVAILABLE(503, "Service Unavailable");

    private final int status;
    private final String reason;

    Kind(int status, String reason) {
      this.status = status;
      this.reason = reason;
    }

    boolean isResponse(int otherStatus, String otherReason) {
      return status == otherStatus && reason.equalsIgnoreCase(otherReason.trim());
    }
  }

  /** Returns the response's status code. */
  public int status() {
    return kind.status;
  }

  /** Returns the response's reason phrase, which holds no text from the network. */
  public String reason() {
    return kind.reason;
  }

  boolean isUnsigned() {
    return kind == Kind.MISSING || kind == Kind.UNSUPPORTED_PASSPORT;
  }

  @Override
  public String toString() {
    return status() + " " + reason() + ": " + detail;
  }
}
