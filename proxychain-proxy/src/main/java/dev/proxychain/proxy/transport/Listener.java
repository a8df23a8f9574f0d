package dev.proxychain.proxy.transport;

import java.net.InetSocketAddress;

/**
 * A socket on which the proxy receives.
 *
 * @param bound the local address, which may be a wildcard
 * @param host how others reach it, for Via, Record-Route and Path
 * @param port the port that goes with {@code host}
 * @param id names it in tokens, and depends neither on the run nor on the other listeners
 */
public record Listener(
    Transport transport, InetSocketAddress bound, String host, int port, int id) {

  public Listener(Transport transport, InetSocketAddress bound, String host, int port) {
    this(transport, bound, host, port, endpoint(transport, bound).toString().hashCode());
  }

  /** Returns a listener that others reach at the address that it is bound to. */
  public static Listener at(Transport transport, InetSocketAddress bound) {
    return new Listener(transport, bound, IpAddresses.asHost(bound.getAddress()), bound.getPort());
  }

  /** Returns where it is bound. */
  public Endpoint endpoint() {
    return endpoint(transport, bound);
  }

  private static Endpoint endpoint(Transport transport, InetSocketAddress bound) {
    return new Endpoint(transport, IpAddresses.asHost(bound.getAddress()), bound.getPort());
  }

  /** Returns the flow from this listener to itself, which a spiral takes. */
  public Flow loopback() {
    return new Flow(this, bound);
  }

  /** Returns a value for Record-Route or Path that leads back here with this token. */
  public String route(String token, boolean sips) {
    String parameter =
        switch (transport) {
          case UDP -> "";
          case TCP -> ";transport=tcp";
          case TLS -> sips ? "" : ";transport=tls";
          // RFC 7118 section 5.2 has no "wss".
          case WS, WSS -> ";transport=ws";
        };
    String scheme = sips && transport.isSecure() ? "<sips:" : "<sip:";
    return scheme + token + "@" + host + ":" + port + parameter + ";lr>";
  }

  /** Returns a value for Via. Over TLS it invites the peer to reuse the connection (RFC 5923). */
  public String via(String branch) {
    String reuse = transport == Transport.TLS ? ";alias" : "";
    return "SIP/2.0/" + transport + " " + host + ":" + port + ";branch=" + branch + reuse;
  }

  // Every message looks its listener up, several times.
  @Override
  public int hashCode() {
    return id;
  }
}
