package dev.proxychain.jainsip.header;

import javax.sip.header.WWWAuthenticateHeader;

/**
 * A well-formed version 2 challenge in WWW-Authenticate or Proxy-Authenticate. Test a header with
 * {@code instanceof} to trace it. Nothing in it is verified, so leave answering it to the client.
 */
public interface PcChallengeHeader extends WWWAuthenticateHeader {
  /** Returns the name of the proxy to which the chain was issued. */
  default String getProxy() {
    return getParameter("proxy");
  }

  /** Returns the credential server's nonce for the chain, in hex. */
  default String getNda() {
    return getParameter("nda");
  }

  /** Returns the chain's length. */
  default int getLength() {
    return Integer.parseInt(getParameter("l"));
  }

  /** Returns when the chain expires, in Unix seconds; 0 means never. */
  default long getExpiry() {
    return Long.parseLong(getParameter("exp"));
  }

  /** Returns the proxy's nonce for the chain, in hex. */
  default String getNp() {
    return getParameter("np");
  }

  /** Returns the highest index that is not yet spent. */
  default int getIndex() {
    return Integer.parseInt(getParameter("i"));
  }

  /** Returns the MAC with which the proxy proves itself, in hex. */
  default String getHmac() {
    return getParameter("hmac");
  }
}
