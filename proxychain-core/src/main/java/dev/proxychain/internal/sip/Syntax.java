package dev.proxychain.internal.sip;

import java.util.ArrayList;
import java.util.List;

/** The lexical rules of RFC 3261 section 25. */
public final class Syntax {
  private Syntax() {}

  /** Returns whether this is linear white space. Line ends count, for values still folded. */
  public static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isTokenChar(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || isDigit(c)
        || "-.!%*_+`'~".indexOf(c) >= 0;
  }

  /** Lower-cases ASCII letters only, as SIP's case-insensitive comparisons do. */
  public static String lowerCase(String text) {
    char[] lowered = null;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c >= 'A' && c <= 'Z') {
        if (lowered == null) {
          lowered = text.toCharArray();
        }
        lowered[at] = (char) (c - 'A' + 'a');
      }
    }
    return lowered == null ? text : new String(lowered);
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
    List<String> parts = new ArrayList<>(2);
    int start = 0;
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '"') {
        at = endOfQuoted(text, at);
      } else if (c == '<') {
        at = text.indexOf('>', at) + 1;
        if (at == 0) {
          throw new MalformedException("Unterminated angle bracket");
        }
      } else if (c == separator) {
        parts.add(text.substring(start, at).trim());
        start = ++at;
      } else {
        at++;
      }
    }
    parts.add(text.substring(start).trim());
    return parts;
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
