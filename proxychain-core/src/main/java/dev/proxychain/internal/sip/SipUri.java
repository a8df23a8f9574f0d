package dev.proxychain.internal.sip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A URI taken apart for comparison (RFC 3261 section 19.1.4).
 *
 * @param scheme in lower case
 * @param user unescaped; for {@code tel}, the number without separators; for a scheme that is not
 *     SIP, everything after the colon
 * @param host in lower case, an IPv6 address in its brackets; empty if the scheme is not SIP
 * @param port 0 if absent
 * @param parameters as written, each with its leading semicolon
 */
public record SipUri(String scheme, String user, String host, int port, String parameters) {

  private static final int MAX_PORT = 0xffff;

  public static SipUri parse(String text) throws MalformedException {
    int colon = requireAbsolute(text);
    String scheme = text.startsWith("sip:") ? "sip" : Syntax.lowerCase(text.substring(0, colon));
    return switch (scheme) {
      case "sip", "sips" -> parseSip(scheme, text, colon + 1);
      case "tel" -> parseTel(text.substring(colon + 1));
      default -> new SipUri(scheme, text.substring(colon + 1), "", 0, "");
    };
  }

  /** Checks that the text is a scheme, a colon and more, and returns the colon's position. */
  public static int requireAbsolute(String text) throws MalformedException {
    int colon = text.indexOf(':');
    if (colon < 1 || colon == text.length() - 1) {
      throw new MalformedException("Malformed URI");
    }
    for (int at = 0; at < colon; at++) {
      if (!Syntax.isTokenChar(text.charAt(at))) {
        throw new MalformedException("Malformed URI");
      }
    }
    for (int at = colon + 1; at < text.length(); at++) {
      if (!Syntax.isUriChar(text.charAt(at))) {
        throw new MalformedException("Malformed URI");
      }
    }
    return colon;
  }

  private static SipUri parseSip(String scheme, String text, int start) throws MalformedException {
    int at = text.indexOf('@', start);
    if (at == start || (at > 0 && text.charAt(start) == ':')) {
      throw new MalformedException("Malformed user in URI");
    }
    int host = at < 0 ? start : at + 1;
    int parameters = host;
    while (parameters < text.length()
        && text.charAt(parameters) != ';'
        && text.charAt(parameters) != '?') {
      parameters++;
    }
    int headers = parameters == text.length() ? parameters : indexOrEnd(text, '?', parameters);
    if (at > 0 && indexOrEnd(text, '@', host) < headers) {
      throw new MalformedException("Malformed user in URI");
    }
    String user = at < 0 ? "" : readUser(text, start, at);
    return of(scheme, user, text, host, parameters, text.substring(parameters, headers));
  }

  /** Leaves out a password. */
  private static String readUser(String text, int start, int end) throws MalformedException {
    boolean escaped = false;
    int at = start;
    for (; at < end && text.charAt(at) != ':'; at++) {
      escaped |= text.charAt(at) == '%';
    }
    return escaped ? unescape(text.substring(start, at)) : text.substring(start, at);
  }

  /** Takes the host and the port from a range of the text. */
  private static SipUri of(
      String scheme, String user, String text, int start, int end, String parameters)
      throws MalformedException {
    boolean ipv6 = start < end && text.charAt(start) == '[';
    int first = ipv6 ? start + 1 : start;
    int at = first;
    while (at < end && Syntax.isHostChar(text.charAt(at), ipv6)) {
      at++;
    }
    if (at == first
        || (ipv6 && (at == end || text.charAt(at++) != ']'))
        || (at < end && text.charAt(at) != ':')) {
      throw new MalformedException("Malformed host in URI");
    }
    int port = at == end ? 0 : parsePort(text, at + 1, end);
    return new SipUri(scheme, user, Syntax.lowerCase(text.substring(start, at)), port, parameters);
  }

  private static SipUri parseTel(String rest) {
    int parameters = indexOrEnd(rest, ';', 0);
    String number = withoutSeparators(rest.substring(0, parameters));
    return new SipUri("tel", Syntax.lowerCase(number), "", 0, rest.substring(parameters));
  }

  private static int parsePort(String text, int start, int end) throws MalformedException {
    int port = 0;
    int at = start;
    for (; at < end && Syntax.isDigit(text.charAt(at)); at++) {
      port = Math.min(MAX_PORT + 1, 10 * port + text.charAt(at) - '0');
    }
    if (at == start || at < end) {
      throw new MalformedException("Port is not a number");
    }
    if (port < 1 || port > MAX_PORT) {
      throw new MalformedException("Port out of range");
    }
    return port;
  }

  private static int indexOrEnd(String text, char c, int from) {
    int index = text.indexOf(c, from);
    return index < 0 ? text.length() : index;
  }

  private static String unescape(String text) throws MalformedException {

    byte[] escaped = text.getBytes(UTF_8);
    var plain = new ByteArrayOutputStream(escaped.length);
    int at = 0;
    while (at < escaped.length) {
      if (escaped[at] != '%') {
        plain.write(escaped[at++]);
      } else if (at + 2 < escaped.length
          && HexFormat.isHexDigit(escaped[at + 1])
          && HexFormat.isHexDigit(escaped[at + 2])) {
        plain.write(
            HexFormat.fromHexDigit(escaped[at + 1]) * 16 + HexFormat.fromHexDigit(escaped[at + 2]));
        at += 3;
      } else {
        throw new MalformedException("Malformed escape in URI");
      }
    }
    return plain.toString(UTF_8);
  }

  /** Writes any text as the user part of a SIP URI. */
  public static String escapeUser(String user) {
    int plain = 0;
    while (plain < user.length() && Syntax.isPlainUserChar(user.charAt(plain))) {
      plain++;
    }
    if (plain == user.length()) {
      return user;
    }
    var escaped = new StringBuilder(user.length());
    for (byte b : user.getBytes(UTF_8)) {
      if (Syntax.isPlainUserChar((char) b)) {
        escaped.append((char) b);
      } else {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return escaped.toString();
  }

  /** Removes the visual separators of a telephone number (RFC 3966 section 5.1.1). */
  public static String withoutSeparators(String number) {
    var digits = new StringBuilder(number.length());
    for (int at = 0; at < number.length(); at++) {
      if ("-.()".indexOf(number.charAt(at)) < 0) {
        digits.append(number.charAt(at));
      }
    }
    return digits.toString();
  }

  /** Returns its user as dialled, with no separators or parameters; empty if it is no number. */
  public String dialled() {
    if (!isSip() && !scheme.equals("tel")) {
      return "";
    }
    int end = indexOrEnd(user, ';', 0);
    for (int at = 0; at < end; at++) {
      char c = user.charAt(at);
      if (!Syntax.isDigit(c) && "*#-.()".indexOf(c) < 0 && (c != '+' || at > 0)) {
        return "";
      }
    }
    return withoutSeparators(user.substring(0, end));
  }

  public boolean isSip() {
    return !host.isEmpty();
  }

  /** Returns the first such parameter's value, empty if it has none, or null if it is absent. */
  public @Nullable String parameter(String name) {
    int start = 1;
    while (start < parameters.length()) {
      int end = indexOrEnd(parameters, ';', start);
      int equals = start + name.length();
      if (parameters.regionMatches(true, start, name, 0, name.length())
          && (equals == end || parameters.charAt(equals) == '=')) {
        return parameters.substring(Math.min(end, equals + 1), end);
      }
      start = end + 1;
    }
    return null;
  }
}
