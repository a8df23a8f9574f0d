package dev.proxychain;

/**
 * Why an {@link Authenticator} turned a request away. It is for the operator: never send it to the
 * sender, who must not learn which names exist. Later releases may add reasons.
 */
public enum RefusalReason {
  /** The request or its credentials cannot be read. */
  MALFORMED,
  /** The account exists, and the credentials are not from its secret. */
  WRONG_PASSWORD,
  /** No account has that name. An {@link AccountStore} cannot tell this from a disabled one. */
  UNKNOWN_USER,
  /** The account is disabled, or is not for this proxy. */
  ACCOUNT_DISABLED,
  /** The request came from outside the account's networks. */
  SOURCE_NOT_ALLOWED,
  /** The account may not use that scheme, or has no hash for that Digest algorithm. */
  SCHEME_NOT_ALLOWED,
  /** This server does not take that scheme, algorithm or qop. */
  SCHEME_NOT_OFFERED,
  /** All of the request's credentials are for other realms. It is challenged again. */
  WRONG_REALM,
  /** The Digest answer is for another URI than the request's. */
  DIGEST_URI_MISMATCH,
  /** A version 1 answer has been used already, or is out of step. */
  INDEX_NOT_CURRENT,
  /** The source has failed too often, so the credentials were not checked. */
  TOO_MANY_FAILURES,
  /**
   * The secret is right, and the account may not use that From, or in a REGISTER that To. In a
   * servlet's dialog, that includes the side of the dialog that another account began.
   */
  ADDRESS_NOT_ALLOWED,
  /** The account's credentials could not be had. */
  CREDENTIALS_UNAVAILABLE,
  /** Too many requests wait for credentials, or this one is in a dialog where it cannot wait. */
  OVERLOADED,
  /** The check itself failed. */
  INTERNAL_ERROR
}
