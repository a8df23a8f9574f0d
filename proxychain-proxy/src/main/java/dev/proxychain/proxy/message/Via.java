package dev.proxychain.proxy.message;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message's first Via header (RFC 3261 section 20.42).
 *
 * @param parts of its first value: the protocol with the sender, and then each parameter
 * @param others the values after the first, if the header is a list
 * @param ambiguous whether it has two branches, of which the next hop may take either
 */
record Via(TopVia top, List<String> parts, @Nullable String others, boolean ambiguous) {

  static Via parse(String header) throws MalformedException {
    // This header is written again, and its sender would not know it with other bytes.
    if (AmbiguityCheck.hasUndecodable(header)) {
      throw new MalformedException("Malformed Via header");
    }
    int comma = Syntax.endOfPart(header, ',', 0);
    List<String> parts = Syntax.split(header.substring(0, comma), ';');
    String branch = "";
    int branches = 0;
    boolean rport = false;
    boolean alias = false;
    for (int n = 1; n < parts.size(); n++) {
      String parameter = parts.get(n);
      if (isNamed(parameter, "branch")) {
        branch = parameter.substring(parameter.indexOf('=') + 1).trim();
        branches++;
      }
      rport |= isNamed(parameter, "rport");
      alias |= isNamed(parameter, "alias");
    }
    SipUri sentBy = SipUri.parseHostPort(sentBy(parts.get(0)));
    return new Via(
        new TopVia(sentBy.host(), sentBy.port(), branch, rport, alias),
        parts,
        comma == header.length() ? null : header.substring(comma + 1).trim(),
        branches > 1);
  }

  /** Takes {@code SIP/2.0/UDP host:port}, in which space may surround the slashes and the colon. */
  private static String sentBy(String hop) throws MalformedException {
    int at = hop.indexOf('/', hop.indexOf('/') + 1) + 1;
    while (at > 0 && at < hop.length() && Syntax.isSpace(hop.charAt(at))) {
      at++;
    }
    while (at > 0 && at < hop.length() && Syntax.isTokenChar(hop.charAt(at))) {
      at++;
    }
    if (at == 0 || at == hop.length() || !Syntax.isSpace(hop.charAt(at))) {
      throw new MalformedException("Malformed Via header");
    }
    String sentBy = hop.substring(at + 1).trim();
    return sentBy.indexOf(' ') < 0 && sentBy.indexOf('\t') < 0
        ? sentBy
        : String.join(":", Syntax.split(sentBy, ':'));
  }

  private static boolean isNamed(String parameter, String name) {
    int end = name.length();
    return parameter.regionMatches(true, 0, name, 0, end)
        && (end == parameter.length() || !Syntax.isTokenChar(parameter.charAt(end)));
  }

  /**
   * Returns the header with what we saw in place of what it claimed, or null if that is no news.
   */
  @Nullable String stamped(@Nullable String received, int port) {
    if (received == null && !has("received")) {
      return null;
    }
    var header = new StringBuilder(128).append(parts.get(0));
    boolean portIsDue = true;
    for (String parameter : parts.subList(1, parts.size())) {
      if (!isNamed(parameter, "rport") && !isNamed(parameter, "received")) {
        header.append(';').append(parameter);
      } else if (isNamed(parameter, "rport") && portIsDue) {
        header.append(";rport=").append(port);
        portIsDue = false;
      }
    }
    if (received != null) {
      header.append(";received=").append(received);
    }
    return (others == null ? header : header.append(", ").append(others)).toString();
  }

  private boolean has(String name) {
    for (int n = 1; n < parts.size(); n++) {
      if (isNamed(parts.get(n), name)) {
        return true;
      }
    }
    return false;
  }
}
