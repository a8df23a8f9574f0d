package dev.proxychain.proxy;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.transport.IpAddresses;
import java.net.InetAddress;

/**
 * How others reach this proxy, where that is not the address that it is bound to.
 *
 * @param port 0 to keep each listener's own
 */
record Advertised(String host, int port) {

  /** Reads {@code HOST} or {@code HOST:PORT}. */
  static Advertised parse(String text) {
    try {
      SipUri uri = SipUri.parse("sip:" + text);
      if (uri.user().isEmpty() && uri.parameters().isEmpty()) {
        return new Advertised(uri.host(), uri.port());
      }
      throw new MalformedException("Not a host");
    } catch (MalformedException e) {
      throw new IllegalArgumentException(
          "--advertise takes HOST or HOST:PORT, with an IPv6 host in brackets", e);
    }
  }

  /** Returns whether it can stand for this address: a name always, a literal in its own family. */
  boolean fits(InetAddress bound) {
    InetAddress literal = IpAddresses.literal(host);
    return literal == null || IpAddresses.sameFamily(literal, bound);
  }
}
