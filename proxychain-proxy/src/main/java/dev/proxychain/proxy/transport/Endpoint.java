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
 */
public record Endpoint(Transport transport, String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(udp|tcp|tls)://(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(?::(\\d{1,5}))?");

  public static Endpoint parse(String text) {
    Matcher parts = FORM.matcher(Syntax.lowerCase(text));
    if (parts.matches()) {
      Transport transport = Transport.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
      String port = parts.group(3);
      int number = port == null ? transport.defaultPort() : Integer.parseInt(port);
      if (number <= 0xffff) {
        return new Endpoint(transport, parts.group(2), number);
      }
    }
    throw new IllegalArgumentException(
        "write udp://HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT, with an IPv6 host in brackets");
  }

  /** Returns the name that its certificate must have, in the form of {@link Sender#names}. */
  public String certifiedName() {
    InetAddress literal = IpAddresses.literal(host);
    return literal == null ? host : IpAddresses.asHost(literal);
  }

  @Override
  public String toString() {
    return transport.token() + "://" + host + ":" + port;
  }
}
