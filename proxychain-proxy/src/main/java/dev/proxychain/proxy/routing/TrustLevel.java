package dev.proxychain.proxy.routing;

/** Why a request is let through, which limits where it may go. */
public enum TrustLevel {
  /** Its sender proved to be one of our users. */
  AUTHENTICATED,
  /** It comes from an upstream, or from a peer that the operator trusts. */
  TRUSTED,
  /** It bears our token, and comes from one of that dialog's two hops. */
  IN_DIALOG,
  /** Another proxy of the cluster has admitted it, for a phone that is registered here. */
  CLUSTER,
  /** It comes from another domain, for a registered phone. */
  INBOUND,
  /** Its method is not challenged: ACK, CANCEL, or one that the operator left out. */
  EXEMPT;

  boolean mayUseStaticRoutes() {
    return this == AUTHENTICATED || this == TRUSTED;
  }

  /**
   * Returns whether the sender's later requests in the dialog are challenged. An exempt request
   * must not open a dialog in which the other methods would pass unchallenged too.
   */
  public boolean answersChallenges() {
    return this == AUTHENTICATED || this == EXEMPT;
  }
}
