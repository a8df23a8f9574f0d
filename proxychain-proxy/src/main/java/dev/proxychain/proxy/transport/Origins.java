package dev.proxychain.proxy.transport;

import dev.proxychain.internal.sip.Syntax;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The sites whose pages may open a WebSocket (RFC 6455 section 10.2). */
public final class Origins {
  private static final Pattern FORM =
      Pattern.compile("([a-z][a-z0-9+.-]*)://(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(:\\d{1,5})?/?");

  public static final Origins ANY = new Origins(List.of());

  private final Set<String> allowed;

  /** Takes origins such as {@code https://app.example.com}. With none, every site may connect. */
  public Origins(Collection<String> origins) {
    this.allowed = origins.stream().map(Origins::asBrowsersWriteIt).collect(Collectors.toSet());
  }

  private static String asBrowsersWriteIt(String origin) {
    Matcher parts = FORM.matcher(Syntax.lowerCase(origin));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "--ws-origin " + origin + ": write SCHEME://HOST[:PORT], with no path or wildcard");
    }
    String scheme = parts.group(1);
    String port = parts.group(3);
    boolean implied = port == null || List.of("http:80", "https:443").contains(scheme + port);
    return scheme + "://" + parts.group(2) + (implied ? "" : port);
  }

  /** Returns whether a handshake with these Origin headers may go on. */
  boolean admit(List<String> headers) {
    return allowed.isEmpty()
        || (headers.size() == 1 && allowed.contains(Syntax.lowerCase(headers.get(0))));
  }
}
