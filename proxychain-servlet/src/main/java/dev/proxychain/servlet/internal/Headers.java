package dev.proxychain.servlet.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.servlet.sip.SipServletMessage;

/** Reads and adds headers that may stand more than once. */
public final class Headers {
  private static final Set<String> REPLACED_BY_RESTCOMM =
      Set.of("Authorization", "Proxy-Authorization", "WWW-Authenticate", "Proxy-Authenticate");

  private Headers() {}

  /** Returns a header's values, which the caller may change. */
  public static List<String> values(SipServletMessage message, String name) {
    List<String> values = new ArrayList<>(2);
    message.getHeaders(name).forEachRemaining(value -> values.add(value.trim()));
    return values;
  }

  /**
   * Adds a value after the others. RestComm replaces some, unless their name is in another case.
   */
  public static void append(SipServletMessage message, String name, String value) {
    message.addHeader(
        REPLACED_BY_RESTCOMM.contains(name) ? name.toLowerCase(Locale.ROOT) : name, value);
  }
}
