package dev.proxychain.jainsip.header;

/**
 * A well-formed version 2 answer, which starts with a hello. {@link #getResponse} is the chain
 * value that it spends. Test a header with {@code instanceof} to trace or route by it. Nothing in
 * it is verified, and it does not belong in a log.
 */
public interface PcAnswerHeader extends PcHelloHeader {
  /** Returns the proxy's nonce for the chain, in hex. */
  default String getNp() {
    return getParameter("np");
  }

  /** Returns the index that this answer spends. */
  default int getIndex() {
    return Integer.parseInt(getParameter("i"));
  }

  /** Returns the MAC that ties the answer to its request, in hex. */
  default String getHmac() {
    return getParameter("hmac");
  }
}
