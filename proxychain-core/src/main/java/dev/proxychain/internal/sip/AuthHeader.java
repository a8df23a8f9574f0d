package dev.proxychain.internal.sip;

import dev.proxychain.internal.bytes.Bytes16;
import java.util.ArrayList;
import java.util.Arrays;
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

  private static final int USUAL_PARAMETERS = 10;

  // The columns of a parameter's row in bounds.
  private static final int NAME = 0;
  private static final int NAME_END = 1;
  private static final int VALUE = 2;
  private static final int VALUE_END = 3;
  private static final int ROW = 4;

  // Names are lower-cased and values unescaped in place, and become strings only when asked for.
  private final char[] text;
  private final String scheme;
  private char[] bounds = new char[USUAL_PARAMETERS * ROW];
  private int used;

  private AuthHeader(String value) throws MalformedException {
    this.text = value.toCharArray();
    int start = skipSpace(0);
    int at = start;
    while (at < text.length && Syntax.isTokenChar(text[at])) {
      at++;
    }
    if (at == start) {
      throw new MalformedException("Missing authentication scheme");
    }
    this.scheme = value.substring(start, at);
    for (at = skipSpace(at); at < text.length; at = skipSpace(at)) {
      at = text[at] == ',' ? at + 1 : readParameter(at);
    }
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
    return new AuthHeader(value);
  }

  // This and the next three return the position after what they read.
  private int readParameter(int start) throws MalformedException {
    int at = start;
    for (; at < text.length && Syntax.isTokenChar(text[at]); at++) {
      text[at] = Syntax.lowerCase(text[at]);
    }
    int equals = skipSpace(at);
    if (at == start || equals == text.length || text[equals] != '=') {
      throw new MalformedException("Malformed authentication parameter");
    }
    addName(start, at);
    at = skipSpace(equals + 1);
    at = skipSpace(at < text.length && text[at] == '"' ? readQuoted(at + 1) : readBare(at));
    if (at < text.length && text[at] != ',') {
      throw new MalformedException("Missing comma in authentication header");
    }
    return at;
  }

  private int skipSpace(int start) {
    int at = start;
    while (at < text.length && Syntax.isSpace(text[at])) {
      at++;
    }
    return at;
  }

  // Wider than a token, because phones leave URIs and base64 nonces unquoted.
  private int readBare(int start) throws MalformedException {
    int at = start;
    for (; at < text.length; at++) {
      char c = text[at];
      if (c == ',' || c == '"' || Syntax.isSpace(c)) {
        break;
      }
      requirePrintable(c);
    }
    addValue(start, at);
    return at;
  }

  private int readQuoted(int start) throws MalformedException {
    int at = start;
    while (at < text.length && Syntax.isPlainQuotedChar(text[at])) {
      at++;
    }
    int end = at;
    for (; at < text.length && text[at] != '"'; at++) {
      if (text[at] == '\\' && at + 1 < text.length) {
        at++;
      }
      requirePrintable(text[at]);
      text[end++] = text[at];
    }
    if (at == text.length) {
      throw new MalformedException("Unterminated quote");
    }
    addValue(start, end);
    return at + 1;
  }

  private static void requirePrintable(char c) throws MalformedException {
    if (Character.isISOControl(c)) {
      throw new MalformedException("Control character in authentication header");
    }
  }

  private void addName(int start, int end) throws MalformedException {
    for (int row = 0; row < used; row += ROW) {
      if (bounds[row + NAME_END] - bounds[row + NAME] == end - start
          && Arrays.equals(text, bounds[row + NAME], bounds[row + NAME_END], text, start, end)) {
        throw new MalformedException("Repeated authentication parameter");
      }
    }
    if (used == MAX_PARAMETERS * ROW) {
      throw new MalformedException("Too many authentication parameters");
    }
    if (used == bounds.length) {
      bounds = Arrays.copyOf(bounds, MAX_PARAMETERS * ROW);
    }
    bounds[used + NAME] = (char) start;
    bounds[used + NAME_END] = (char) end;
  }

  private void addValue(int start, int end) {
    bounds[used + VALUE] = (char) start;
    bounds[used + VALUE_END] = (char) end;
    used += ROW;
  }

  /** Returns the parameter's row, or -1. */
  private int find(String name) {
    for (int row = 0; row < used; row += ROW) {
      if (spells(bounds[row + NAME], bounds[row + NAME_END], name)) {
        return row;
      }
    }
    return -1;
  }

  private int require(String name) throws MalformedException {
    int row = find(name);
    if (row < 0) {
      throw new MalformedException("Missing " + name + " parameter");
    }
    return row;
  }

  private boolean spells(int start, int end, String expected) {
    if (end - start != expected.length()) {
      return false;
    }
    int at = start;
    while (at < end && text[at] == expected.charAt(at - start)) {
      at++;
    }
    return at == end;
  }

  private String valueIn(int row) {
    return new String(text, bounds[row + VALUE], bounds[row + VALUE_END] - bounds[row + VALUE]);
  }

  public String scheme() {
    return scheme;
  }

  /** Returns the parameters' names, in lower case and in their order. */
  public List<String> names() {
    List<String> names = new ArrayList<>(used / ROW);
    for (int row = 0; row < used; row += ROW) {
      names.add(new String(text, bounds[row + NAME], bounds[row + NAME_END] - bounds[row + NAME]));
    }
    return names;
  }

  public boolean has(String name) {
    return find(name) >= 0;
  }

  public @Nullable String optional(String name) {
    int row = find(name);
    return row < 0 ? null : valueIn(row);
  }

  public String text(String name) throws MalformedException {
    return valueIn(require(name));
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
    int row = require(name);
    long number = 0;
    boolean digits = bounds[row + VALUE] < bounds[row + VALUE_END];
    boolean fits = true;
    for (int at = bounds[row + VALUE]; at < bounds[row + VALUE_END]; at++) {
      int digit = text[at] - '0';
      digits &= Syntax.isDigit(text[at]);
      fits &= number <= (Long.MAX_VALUE - digit) / 10;
      number = 10 * number + digit;
    }
    if (!digits) {
      throw new MalformedException(name + " is not a number");
    }
    if (!fits || number < min || number > max) {
      throw new MalformedException("The " + name + " parameter is out of range");
    }
    return number;
  }

  public byte[] bytes(String name, int length) throws MalformedException {
    int start = startOfHex(name, length);
    byte[] bytes = new byte[length];
    for (int n = 0; n < length; n++) {
      bytes[n] = (byte) hex(name, start + 2 * n, 1);
    }
    return bytes;
  }

  public Bytes16 bytes16(String name) throws MalformedException {
    int start = startOfHex(name, Bytes16.LENGTH);
    return new Bytes16(hex(name, start, Long.BYTES), hex(name, start + 2 * Long.BYTES, Long.BYTES));
  }

  /** Reads up to eight bytes as one big-endian number. */
  public long bits(String name, int length) throws MalformedException {
    return hex(name, startOfHex(name, length), length);
  }

  private int startOfHex(String name, int length) throws MalformedException {
    int row = require(name);
    if (bounds[row + VALUE_END] - bounds[row + VALUE] != 2 * length) {
      throw wrongLength(name);
    }
    return bounds[row + VALUE];
  }

  private long hex(String name, int start, int length) throws MalformedException {
    long bits = 0;
    for (int at = start; at < start + 2 * length; at++) {
      if (!HexFormat.isHexDigit(text[at])) {
        throw new MalformedException("The " + name + " parameter is not hexadecimal");
      }
      bits = bits << 4 | HexFormat.fromHexDigit(text[at]);
    }
    return bits;
  }

  private static MalformedException wrongLength(String name) {
    return new MalformedException("The " + name + " parameter has the wrong length");
  }
}
