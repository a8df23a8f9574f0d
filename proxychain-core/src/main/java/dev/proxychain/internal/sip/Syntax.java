package dev.proxychain.internal.sip;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** The lexical rules of RFC 3261 section 25. */
public final class Syntax {
  /** The most commas and semicolons before a message's body. Each costs its parser an object. */
  public static final int MAX_SEPARATORS = 2048;

  private static final int ASCII = 128;
  private static final boolean[] IN_TOKEN =
      table(c -> Character.isLetterOrDigit(c) || "-.!%*_+`'~".indexOf(c) >= 0);
  private static final boolean[] IN_URI = table(c -> c > ' ' && "<>\"\u007f".indexOf(c) < 0);
  private static final boolean[] PLAIN_IN_USER =
      table(c -> Character.isLetterOrDigit(c) || "-_.!~*'()&=+$".indexOf(c) >= 0);
  private static final boolean[] IN_HOST = table(c -> Character.isLetterOrDigit(c) || c == '.');
  private static final boolean[] PLAIN_IN_QUOTES =
      table(c -> !Character.isISOControl(c) && c != '"' && c != '\\');

  private Syntax() {}

  private static boolean[] table(IntPredicate member) {
    boolean[] table = new boolean[ASCII];
    for (int c = 0; c < ASCII; c++) {
      table[c] = member.test(c);
    }
    return table;
  }

  /** Returns whether this is linear white space. Line ends count, for values still folded. */
  public static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isTokenChar(char c) {
    return c < ASCII && IN_TOKEN[c];
  }

  public static boolean isToken(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (!isTokenChar(text.charAt(at))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** Returns false for what would end a URI or a header: space, controls, quotes and brackets. */
  static boolean isUriChar(char c) {
    return c >= ASCII || IN_URI[c];
  }

  /** Returns whether this needs no escape in the user part of a URI. */
  static boolean isPlainUserChar(char c) {
    return c < ASCII && PLAIN_IN_USER[c];
  }

  /** Returns whether this may stand in a host, or between the brackets of an IPv6 address. */
  public static boolean isHostChar(char c, boolean ipv6) {
    return (c < ASCII && IN_HOST[c]) || (ipv6 ? c == ':' : (c == '-' || c == '_'));
  }

  /** Returns whether this is printable ASCII that stands for itself inside quotes. */
  static boolean isPlainQuotedChar(char c) {
    return c < ASCII && PLAIN_IN_QUOTES[c];
  }

  private static boolean isUpperCase(char c) {
    return c >= 'A' && c <= 'Z';
  }

  /** Returns whether this part of the text has an upper-case ASCII letter. */
  public static boolean hasUpperCase(String text, int start, int end) {
    for (int at = start; at < end; at++) {
      if (isUpperCase(text.charAt(at))) {
        return true;
      }
    }
    return false;
  }

  public static char lowerCase(char c) {
    return isUpperCase(c) ? (char) (c - 'A' + 'a') : c;
  }

  /** Lower-cases ASCII letters only, as SIP's case-insensitive comparisons do. */
  public static String lowerCase(String text) {
    if (!hasUpperCase(text, 0, text.length())) {
      return text;
    }
    char[] lowered = text.toCharArray();
    for (int at = 0; at < lowered.length; at++) {
      lowered[at] = lowerCase(lowered[at]);
    }
    return new String(lowered);
  }

  /** Returns a decimal number of any size without its leading zeros. */
  public static String number(String digits, String what) throws MalformedException {
    if (digits.isEmpty()) {
      throw new MalformedException(what + " is not a number");
    }
    int start = 0;
    for (int at = 0; at < digits.length(); at++) {
      char c = digits.charAt(at);
      if (!isDigit(c)) {
        throw new MalformedException(what + " is not a number");
      }
      if (c == '0' && at == start && at < digits.length() - 1) {
        start++;
      }
    }
    return digits.substring(start);
  }

  /** Returns the position just after the quoted string that opens at {@code open}. */
  public static int endOfQuoted(String text, int open) throws MalformedException {
    int at = open + 1;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '"') {
        return at + 1;
      }
      at += c == '\\' ? 2 : 1;
    }
    throw new MalformedException("Unterminated quote");
  }

  /** Splits at each separator outside quotes and angle brackets, and trims the parts. */
  public static List<String> split(String text, char separator) throws MalformedException {
    return split(text, separator, 0);
  }

  static List<String> split(String text, char separator, int start) throws MalformedException {
    int end = endOfPart(text, separator, start);
    if (end == text.length()) {
      return List.of(text.substring(start).trim());
    }
    List<String> parts = new ArrayList<>(4);
    parts.add(text.substring(start, end).trim());
    while (end < text.length()) {
      int next = end + 1;
      end = endOfPart(text, separator, next);
      parts.add(text.substring(next, end).trim());
    }
    return parts;
  }

  /** Returns the position of the next separator outside quotes and angle brackets, or the end. */
  public static int endOfPart(String text, char separator, int start) throws MalformedException {
    // Only for the first part, or a long list would be searched once for each of its items.
    if (start == 0 && text.indexOf('"') < 0 && text.indexOf('<') < 0) {
      int next = text.indexOf(separator);
      return next < 0 ? text.length() : next;
    }
    int at = start;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == separator) {
        break;
      } else if (c == '"') {
        at = endOfQuoted(text, at);
      } else if (c == '<') {
        at = text.indexOf('>', at) + 1;
        if (at == 0) {
          throw new MalformedException("Unterminated angle bracket");
        }
      } else {
        at++;
      }
    }
    return at;
  }

  /** Counts what {@link #MAX_SEPARATORS} limits. */
  public static int separators(String text) {
    int count = 0;
    for (int at = 0; at < text.length(); at++) {
      count += text.charAt(at) == ',' || text.charAt(at) == ';' ? 1 : 0;
    }
    return count;
  }

  /** Returns whether the text has a character that could end a header or a log line. */
  public static boolean hasControlCharacter(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isISOControl(text.charAt(at))) {
        return true;
      }
    }
    return false;
  }
}
