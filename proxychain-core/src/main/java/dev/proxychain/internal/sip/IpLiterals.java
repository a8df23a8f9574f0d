package dev.proxychain.internal.sip;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads IP addresses, and never asks DNS. */
public final class IpLiterals {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern IPV6 = Pattern.compile("\\[?([\\p{XDigit}]*:[\\p{XDigit}:.]+)]?");

  private IpLiterals() {}

  /** Returns the address that the text spells out, or null if it is a name. */
  public static @Nullable InetAddress parse(String host) {
    try {
      if (IPV4.matcher(host).matches()) {
        return InetAddress.getByName(host);
      }
      Matcher ipv6 = IPV6.matcher(host);
      return ipv6.matches() ? InetAddress.getByName("[" + ipv6.group(1) + "]") : null;
    } catch (UnknownHostException e) {
      return null;
    }
  }
}
