package dev.proxychain.examples.phone;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.cli.ParsingConverter;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a phone sends everything.
 *
 * @param transport {@code udp}, {@code tcp} or {@code tls}
 */
public record ProxyAddress(String transport, InetSocketAddress address) {
  private static final Pattern FORM = Pattern.compile("(?i)(udp|tcp|tls)://(.+)");

  /** For an option of this type. */
  public static final class Converter extends ParsingConverter<ProxyAddress> {
    public Converter() {
      super(ProxyAddress::parse);
    }
  }

  /** Reads text such as {@code udp://127.0.0.1:5060}, and leaves a host name unresolved. */
  public static ProxyAddress parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not udp://HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT");
    }
    return new ProxyAddress(form.group(1).toLowerCase(Locale.ROOT), HostPort.parse(form.group(2)));
  }

  @Override
  public String toString() {
    return transport + "://" + HostPort.format(address);
  }
}
