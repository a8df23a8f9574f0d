package dev.proxychain.proxy.transport;

import dev.proxychain.internal.sip.Syntax;
import java.net.InetAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place that an operator names, such as {@code udp://pbx.example.com:5060}.
 *
 * @param host in lower case, an IPv6 address in its brackets
 * @param discovery how much the operator has left to DNS; the transport and port are the defaults
 */
public record Endpoint(Transport transport, String host, int port, Discovery discovery) {
  /** The record at which the search for a peer starts (RFC 3263 section 4). */
  public enum Discovery {
    ADDRESS,
    SRV,
    NAPTR
  }

  private static final Pattern FORM =
      Pattern.compile("(udp|tcp|tls|wss?)://(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(?::(\\d{1,5}))?");

  public Endpoint(Transport transport, String host, int port) {
    this(transport, host, port, Discovery.ADDRESS);
  }

  /** Reads a next hop, which may also be {@code sip:HOST} or {@code sips:HOST}. */
  public static Endpoint parsePeer(String text) {
    String url = text.replaceFirst("(?i)^sip:", "udp://").replaceFirst("(?i)^sips:", "tls://");
    Endpoint peer = parse(url);
    return url.equals(text) || peer.discovery == Discovery.ADDRESS
        ? peer
        : new Endpoint(peer.transport, peer.host, peer.port, Discovery.NAPTR);
  }

  public static Endpoint parse(String text) {
    Matcher parts = FORM.matcher(Syntax.lowerCase(text));
    if (parts.matches()) {
      Transport transport = Transport.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
      String port = parts.group(3);
      int number = port == null ? transport.defaultPort() : Integer.parseInt(port);
      if (number <= 0xffff) {
        String host = parts.group(2);
        boolean open = port == null && IpAddresses.literal(host) == null;
        return new Endpoint(transport, host, number, open ? Discovery.SRV : Discovery.ADDRESS);
      }
    }
    throw new IllegalArgumentException(
        "write udp://HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT, with an IPv6 host in brackets;"
            + " a listener may also be ws:// or wss://");
  }

  /** Returns the name that its certificate must have, in the form of {@link Sender#names}. */
  public String certifiedName() {
    InetAddress literal = IpAddresses.literal(host);
    return literal == null ? host : IpAddresses.asHost(literal);
  }

  @Override
  public String toString() {
    if (discovery == Discovery.NAPTR) {
      return (transport == Transport.TLS ? "sips:" : "sip:") + host;
    }
    return transport.token() + "://" + host + ":" + port;
  }
}
