package dev.proxychain.proxy.transport;

import dev.proxychain.internal.sip.IpLiterals;
import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** IP addresses as SIP writes them. Nothing here asks DNS. */
public final class IpAddresses {

  private IpAddresses() {}

  /** Returns the address that the text spells out, or null if it is a name. */
  public static @Nullable InetAddress literal(String host) {
    return IpLiterals.parse(host);
  }

  /** Returns whether the text spells out this address. */
  public static boolean spells(String host, InetAddress address) {
    return address instanceof Inet4Address
        ? host.equals(address.getHostAddress())
        : address.equals(literal(host));
  }

  /** Returns the address as a URI's host: IPv6 in brackets, and in the short form of RFC 5952. */
  public static String asHost(InetAddress address) {
    String text = NetUtil.toAddressString(address);
    return address instanceof Inet4Address ? text : "[" + text + "]";
  }

  /** Returns the address as in Via's {@code received} parameter. */
  public static String withoutBrackets(InetAddress address) {
    return NetUtil.toAddressString(address);
  }

  public static boolean sameFamily(InetAddress one, InetAddress other) {
    return (one instanceof Inet4Address) == (other instanceof Inet4Address);
  }
}
