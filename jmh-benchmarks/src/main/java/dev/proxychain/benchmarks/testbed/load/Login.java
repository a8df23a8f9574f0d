package dev.proxychain.benchmarks.testbed.load;

/** How callers prove who they are. */
public enum Login {
  NONE("none"),
  /** MD5 with {@code qop=auth}, and a challenge for every request, as most phones have it. */
  DIGEST("digest"),
  /** The same from a phone that uses its nonce again, and so is challenged once. */
  DIGEST_UNCHALLENGED("digest"),
  /** Version 2, with a challenge only for the first request on a chain. */
  PROXYCHAIN("pc"),
  /** Version 2, with a challenge for every request. */
  PROXYCHAIN_CHALLENGED("pc"),
  /** Version 1 with MD5, as in the paper. */
  PROXYCHAIN_1("pc1");

  private final String scheme;

  Login(String scheme) {
    this.scheme = scheme;
  }

  /** Returns the value for the proxy's {@code --auth}. */
  public String scheme() {
    return scheme;
  }
}
