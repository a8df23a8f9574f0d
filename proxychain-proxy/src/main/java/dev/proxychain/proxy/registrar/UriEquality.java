package dev.proxychain.proxy.registrar;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The comparison of URIs in RFC 3261 section 19.1.4. It is not transitive. */
final class UriEquality {
  // In one URI alone these make a difference, and any other parameter does not.
  private static final Set<String> SIGNIFICANT =
      Set.of("user", "ttl", "method", "maddr", "transport");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
  private static final String RESERVED = ";/?:@&=+$,%";

  private UriEquality() {}

  static boolean holds(String one, String other) {
    if (one.equals(other)) {
      return true;
    }
    try {
      SipUri a = SipUri.parse(one);
      SipUri b = SipUri.parse(other);
      return a.scheme().equals(b.scheme())
          && (a.isSip() ? userInfo(one).equals(userInfo(other)) : a.user().equals(b.user()))
          && a.host().equals(b.host())
          && a.port() == b.port()
          && agree(pairs(a.parameters(), ";"), pairs(b.parameters(), ";"))
          && headers(one).equals(headers(other));
    } catch (MalformedException e) {
      return false;
    }
  }

  /** Returns the user and the password, which alone keep their case. */
  private static String userInfo(String uri) {
    int start = uri.indexOf(':') + 1;
    return unescaped(uri.substring(start, Math.max(start, uri.indexOf('@'))));
  }

  private static Map<String, String> headers(String uri) {
    int start = uri.indexOf('?', uri.indexOf('@'));
    return start < 0 ? Map.of() : pairs(uri.substring(start + 1), "&");
  }

  private static boolean agree(Map<String, String> one, Map<String, String> other) {
    return Stream.concat(SIGNIFICANT.stream(), one.keySet().stream().filter(other::containsKey))
        .allMatch(name -> Objects.equals(one.get(name), other.get(name)));
  }

  private static Map<String, String> pairs(String text, String separator) {
    Map<String, String> pairs = new HashMap<>();
    for (String pair : Syntax.lowerCase(unescaped(text)).split(separator, -1)) {
      String[] parts = pair.split("=", 2);
      pairs.put(parts[0], parts.length == 1 ? "" : parts[1]);
    }
    return pairs;
  }

  private static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape -> {
              char c = (char) HexFormat.fromHexDigits(escape.group(1));
              return Matcher.quoteReplacement(
                  RESERVED.indexOf(c) < 0 ? String.valueOf(c) : Syntax.lowerCase(escape.group()));
            });
  }
}
