package dev.proxychain.internal.sip;

import dev.proxychain.internal.bytes.Bytes16;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of a challenge or credentials header: a scheme and its parameters (RFC 3261 section
 * 25.1). Names match in any case, and values may be quoted or not.
 */
public final class AuthHeader {
  public static final String WWW_AUTHENTICATE = "WWW-Authenticate";
  public static final String PROXY_AUTHENTICATE = "Proxy-Authenticate";
  public static final String AUTHORIZATION = "Authorization";
  public static final String PROXY_AUTHORIZATION = "Proxy-Authorization";

  public static final String PC = "PC";
  public static final String DIGEST = "Digest";

  /** The longest value, in characters. Digest repeats the Request-URI, so this is generous. */
  public static final int MAX_LENGTH = 4096;

  /** The most parameters in one value. */
  public static final int MAX_PARAMETERS = 32;

  /** The longest user, realm or proxy name, in characters. */
  public static final int MAX_NAME_LENGTH = 255;

  private final String text;
  private final String scheme;
  private final List<String> names = new ArrayList<>();
  private final List<String> values = new ArrayList<>();
  private int position;

  private AuthHeader(String text) {
    this.text = text;
    skipSpace();
    this.scheme = readToken();
  }

  /** Returns whether the value is of this scheme, even if the rest of it is malformed. */
  public static boolean hasScheme(String value, String scheme) {
    int length = scheme.length();
    return value.regionMatches(true, 0, scheme, 0, length)
        && (value.length() == length || !Syntax.isTokenChar(value.charAt(length)));
  }

  public static AuthHeader parse(String value) throws MalformedException {
    if (value.length() > MAX_LENGTH) {
      throw new MalformedException("Authentication header too long");
    }
    var header = new AuthHeader(value);
    if (header.scheme.isEmpty()) {
      throw new MalformedException("Missing authentication scheme");
    }
    header.readParameters();
    return header;
  }

  private void readParameters() throws MalformedException {
    while (skipSpace()) {
      if (text.charAt(position) == ',') {
        position++;
        continue;
      }
      String name = Syntax.lowerCase(readToken());
      if (name.isEmpty() || !skipSpace() || text.charAt(position++) != '=') {
        throw new MalformedException("Malformed authentication parameter");
      }
      if (names.contains(name)) {
        throw new MalformedException("Repeated authentication parameter");
      }
      if (names.size() == MAX_PARAMETERS) {
        throw new MalformedException("Too many authentication parameters");
      }
      names.add(name);
      values.add(skipSpace() && text.charAt(position) == '"' ? readQuoted() : readBare());
      if (skipSpace() && text.charAt(position) != ',') {
        throw new MalformedException("Missing comma in authentication header");
      }
    }
  }

  /** Returns whether any text is left. */
  private boolean skipSpace() {
    while (position < text.length() && Syntax.isSpace(text.charAt(position))) {
      position++;
    }
    return position < text.length();
  }

  private String readToken() {
    int start = position;
    while (position < text.length() && Syntax.isTokenChar(text.charAt(position))) {
      position++;
    }
    return text.substring(start, position);
  }

  // Wider than a token, because phones leave URIs and base64 nonces unquoted.
  private String readBare() throws MalformedException {
    int start = position;
    while (position < text.length()) {
      char c = text.charAt(position);
      if (c == ',' || c == '"' || Syntax.isSpace(c)) {
        break;
      }
      position++;
    }
    return printable(text.substring(start, position));
  }

  private String readQuoted() throws MalformedException {
    int start = position + 1;
    position = Syntax.endOfQuoted(text, position);
    String quoted = printable(text.substring(start, position - 1));
    if (quoted.indexOf('\\') < 0) {
      return quoted;
    }
    var plain = new StringBuilder(quoted.length());
    int at = 0;
    while (at < quoted.length()) {
      at += quoted.charAt(at) == '\\' ? 1 : 0;
      plain.append(quoted.charAt(at++));
    }
    return plain.toString();
  }

  private static String printable(String value) throws MalformedException {
    if (Syntax.hasControlCharacter(value)) {
      throw new MalformedException("Control character in authentication header");
    }
    return value;
  }

  public String scheme() {
    return scheme;
  }

  /** Returns the parameters' names, in lower case and in their order. */
  public List<String> names() {
    return List.copyOf(names);
  }

  public boolean has(String name) {
    return names.contains(name);
  }

  public @Nullable String optional(String name) {
    int index = names.indexOf(name);
    return index < 0 ? null : values.get(index);
  }

  public String text(String name) throws MalformedException {
    String value = optional(name);
    if (value == null) {
      throw new MalformedException("Missing " + name + " parameter");
    }
    return value;
  }

  /** Reads a user, realm or proxy name. */
  public String name(String name) throws MalformedException {
    String value = text(name);
    if (value.isEmpty() || value.length() > MAX_NAME_LENGTH) {
      throw wrongLength(name);
    }
    return value;
  }

  public long number(String name, long min, long max) throws MalformedException {
    String digits = Syntax.number(text(name), name);
    try {
      long number = Long.parseLong(digits);
      if (number >= min && number <= max) {
        return number;
      }
    } catch (NumberFormatException tooLarge) {
      // Reported below, like any other number out of range.
    }
    throw new MalformedException("The " + name + " parameter is out of range");
  }

  public byte[] bytes(String name, int length) throws MalformedException {
    String hex = text(name);
    if (hex.length() != 2 * length) {
      throw wrongLength(name);
    }
    try {
      return HexFormat.of().parseHex(hex);
    } catch (IllegalArgumentException notHex) {
      throw new MalformedException("The " + name + " parameter is not hexadecimal");
    }
  }

  public Bytes16 bytes16(String name) throws MalformedException {
    return Bytes16.of(bytes(name, Bytes16.LENGTH));
  }

  /** Reads up to eight bytes as one big-endian number. */
  public long bits(String name, int length) throws MalformedException {
    long bits = 0;
    for (byte b : bytes(name, length)) {
      bits = bits << Byte.SIZE | Byte.toUnsignedLong(b);
    }
    return bits;
  }

  private static MalformedException wrongLength(String name) {
    return new MalformedException("The " + name + " parameter has the wrong length");
  }
}
