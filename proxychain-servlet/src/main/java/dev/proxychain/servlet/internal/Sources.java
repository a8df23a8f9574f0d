package dev.proxychain.servlet.internal;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import javax.servlet.sip.SipServletRequest;

/** Where requests come from. Nothing here asks DNS. */
public final class Sources {
  private static final Pattern LITERAL =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[?\\p{XDigit}*:[\\p{XDigit}:.]+(%[\\w.-]+)?]?");

  private Sources() {}

  /** Returns the packets' source, also if another application has handled the request first. */
  public static InetSocketAddress of(SipServletRequest request) {
    return new InetSocketAddress(
        ipAddress(String.valueOf(request.getInitialRemoteAddr())),
        Math.max(0, request.getInitialRemotePort()));
  }

  // A literal has only one address.
  @SuppressWarnings("AddressSelection")
  static InetAddress ipAddress(String text) {
    String problem = "\"" + text + "\" is not an IP address";
    if (!LITERAL.matcher(text).matches()) {
      throw new IllegalArgumentException(problem);
    }
    try {
      return InetAddress.getByName(text);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }
}
