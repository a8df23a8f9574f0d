package dev.proxychain.testing.conformance;

/**
 * What a SIP stack does to a request before an adapter can see it. Declaring a limit relaxes only
 * the cases that it names, and never lets anything unauthenticated reach the next hop.
 */
public enum StackLimit {
  /** A malformed request may be dropped, or get any failure, in place of 400. */
  HIDES_MALFORMED_TEXT,

  /**
   * Only one of a repeated parameter or header is kept. The request may then pass if what is kept
   * is authentic, provided that the rest is not forwarded.
   */
  COLLAPSES_REPEATS,

  /** Credentials that are folded right after the scheme are unreadable, and so are refused. */
  MISREADS_FOLDED_SCHEME
}
