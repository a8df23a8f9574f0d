package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first value of a message's first Via header (RFC 3261 section 20.42), as it arrived. */
public final class Via {
  private static final byte[] BRANCH = "branch".getBytes(US_ASCII);
  private static final byte[] RPORT = "rport".getBytes(US_ASCII);
  private static final byte[] RECEIVED = "received".getBytes(US_ASCII);
  private static final byte[] ALIAS = "alias".getBytes(US_ASCII);
  private static final byte[] STIR = "stir".getBytes(US_ASCII);

  private final byte[] bytes;
  private final int start;
  private final int headerEnd;
  private int hostStart;
  private int hostEnd;
  private int port;
  private int parametersStart;
  // At the comma before the header's next value, if it has one.
  private int end;
  private int branchStart;
  private int branchEnd;
  private int branches;
  private boolean rport;
  private boolean received;
  private boolean alias;
  private boolean stir;

  /** Parses the header value in this range. */
  Via(byte[] bytes, int start, int headerEnd) throws MalformedException {
    this.bytes = bytes;
    this.start = start;
    this.headerEnd = headerEnd;
    parametersStart = readSentBy(skipProtocol());
    for (end = parametersStart; end < headerEnd && bytes[end] == ';'; ) {
      end = readParameter(end + 1);
    }
    if (end < headerEnd && bytes[end] != ',') {
      throw malformed();
    }
  }

  /** Skips {@code SIP/2.0/UDP}, in which space may surround the slashes. */
  private int skipProtocol() throws MalformedException {
    int at = start;
    for (int slashes = 0; slashes < 2; slashes++) {
      at = skipSpace(Ascii.skipToken(bytes, at, headerEnd));
      if (at == headerEnd || bytes[at] != '/') {
        throw malformed();
      }
      at = skipSpace(at + 1);
    }
    at = Ascii.skipToken(bytes, at, headerEnd);
    if (at == headerEnd || !Ascii.isSpace(bytes[at])) {
      throw malformed();
    }
    return skipSpace(at);
  }

  private int readSentBy(int from) throws MalformedException {
    boolean ipv6 = from < headerEnd && bytes[from] == '[';
    int first = ipv6 ? from + 1 : from;
    int at = first;
    while (at < headerEnd && Syntax.isHostChar((char) bytes[at], ipv6)) {
      at++;
    }
    if (at == first || (ipv6 && (at == headerEnd || bytes[at++] != ']'))) {
      throw malformed();
    }
    hostStart = from;
    hostEnd = at;
    at = skipSpace(at);
    if (at == headerEnd || bytes[at] != ':') {
      return at;
    }
    int digits = skipSpace(at + 1);
    at = Ascii.skipDigits(bytes, digits, headerEnd);
    long number = Ascii.number(bytes, digits, at);
    if (number < 1 || number > 0xffff) {
      throw malformed();
    }
    port = (int) number;
    return skipSpace(at);
  }

  private int readParameter(int from) throws MalformedException {
    int name = skipSpace(from);
    int nameEnd = Ascii.skipToken(bytes, name, headerEnd);
    int parameterEnd = endOfParameter(nameEnd);
    if (parameterEnd > headerEnd) {
      throw malformed();
    }
    if (Ascii.equalsIgnoreCase(bytes, name, nameEnd, BRANCH)) {
      branchEnd = Ascii.trimEnd(bytes, nameEnd, parameterEnd);
      int equals = Ascii.skipSpace(bytes, nameEnd, branchEnd);
      branchStart =
          equals < branchEnd && bytes[equals] == '='
              ? Ascii.skipSpace(bytes, equals + 1, branchEnd)
              : nameEnd;
      branches++;
    } else {
      rport |= Ascii.equalsIgnoreCase(bytes, name, nameEnd, RPORT);
      received |= Ascii.equalsIgnoreCase(bytes, name, nameEnd, RECEIVED);
      alias |= Ascii.equalsIgnoreCase(bytes, name, nameEnd, ALIAS);
      stir |= Ascii.equalsIgnoreCase(bytes, name, nameEnd, STIR);
    }
    return parameterEnd;
  }

  /** Returns a position past the header if a quote is left open. */
  private int endOfParameter(int from) {
    int at = from;
    while (at < headerEnd && bytes[at] != ';' && bytes[at] != ',') {
      at = bytes[at] == '"' ? endOfQuoted(at) : at + 1;
    }
    return at;
  }

  private int endOfQuoted(int open) {
    for (int at = open + 1; at < headerEnd; at += bytes[at] == '\\' ? 2 : 1) {
      if (bytes[at] == '"') {
        return at + 1;
      }
    }
    return headerEnd + 1;
  }

  private int skipSpace(int from) {
    return Ascii.skipSpace(bytes, from, headerEnd);
  }

  private static MalformedException malformed() {
    return new MalformedException("Malformed Via header");
  }

  /** Returns the host of its sent-by as written, an IPv6 address in its brackets. */
  public String host() {
    return Ascii.text(bytes, hostStart, hostEnd);
  }

  /** Returns the port of its sent-by, or 0 if it has none. */
  public int port() {
    return port;
  }

  /** Returns the branch, which is empty if there is none. */
  public String branch() {
    return Ascii.text(bytes, branchStart, branchEnd);
  }

  /** Returns whether the sender wants responses at its source port (RFC 3581). */
  public boolean hasRport() {
    return rport;
  }

  /** Returns whether the sender offers its connection for reuse (RFC 5923). */
  public boolean hasAlias() {
    return alias;
  }

  /** Returns whether it has our note that the request's signature failed. */
  public boolean hasStirCause() {
    return stir;
  }

  /** Returns a parameter's value, which is empty if it is absent. */
  public String parameter(String name) {
    for (String parameter : parameters()) {
      if (isNamed(parameter, name)) {
        return parameter.substring(parameter.indexOf('=') + 1).trim();
      }
    }
    return "";
  }

  int branchStart() {
    return branchStart;
  }

  int branchEnd() {
    return branchEnd;
  }

  /** Returns whether it has two branches, of which the next hop may take either. */
  boolean repeatsBranch() {
    return branches > 1;
  }

  boolean hasReceived() {
    return received;
  }

  boolean isOnlyValue() {
    return end == headerEnd;
  }

  /** Returns the header's values after this one. */
  String laterValues() {
    return oneLine(end + 1, headerEnd);
  }

  /** Returns the header's value with what we saw in place of what the sender claimed. */
  String stamped(@Nullable String sourceHost, int sourcePort) {
    var header = new StringBuilder(128).append(oneLine(start, parametersStart));
    boolean portIsDue = true;
    for (String parameter : parameters()) {
      if (isNamed(parameter, "rport")) {
        if (portIsDue) {
          header.append(";rport=").append(sourcePort);
        }
        portIsDue = false;
      } else if (!isNamed(parameter, "received")) {
        header.append(';').append(parameter);
      }
    }
    if (sourceHost != null) {
      header.append(";received=").append(sourceHost);
    }
    return (isOnlyValue() ? header : header.append(", ").append(laterValues())).toString();
  }

  private List<String> parameters() {
    List<String> parameters = new ArrayList<>(4);
    for (int at = parametersStart; at < end; ) {
      int next = endOfParameter(at + 1);
      parameters.add(oneLine(at + 1, next));
      at = next;
    }
    return parameters;
  }

  private String oneLine(int from, int to) {
    return Ascii.text(bytes, from, to).replace("\r\n", "").trim();
  }

  private static boolean isNamed(String parameter, String name) {
    int length = name.length();
    return parameter.regionMatches(true, 0, name, 0, length)
        && (length == parameter.length() || !Syntax.isTokenChar(parameter.charAt(length)));
  }
}
