package dev.proxychain.identity;

/**
 * How much a SHAKEN signer vouches for (RFC 8588 section 4). A signer chooses it, and a {@link
 * VerifiedIdentity} reports it. Only {@link #A} says that the caller may use the number: a good
 * signature with another level does not.
 */
public enum Attestation {
  /** Full: the signer knows the customer, and that the number is theirs. */
  A,
  /** Partial: the signer knows the customer, but not that the number is theirs. */
  B,
  /** Gateway: the signer knows only where the call entered its network. */
  C
}
