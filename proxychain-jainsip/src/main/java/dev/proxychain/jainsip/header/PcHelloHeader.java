package dev.proxychain.jainsip.header;

import javax.sip.header.AuthorizationHeader;

/**
 * A well-formed version 2 hello in Authorization or Proxy-Authorization. Test a header with {@code
 * instanceof} to trace or route by it. Nothing in it is verified: {@link #getUsername} is only who
 * the sender claims to be.
 */
public interface PcHelloHeader extends AuthorizationHeader {
  /** Returns the user agent's nonce for this request, in hex. */
  default String getNap() {
    return getParameter("nap");
  }

  /** Returns the MAC with which the user agent earns a challenge, in hex. */
  default String getKnock() {
    return getParameter("knock");
  }
}
