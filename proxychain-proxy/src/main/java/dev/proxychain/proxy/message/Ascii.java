package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.Syntax;

/** The lexical rules of RFC 3261 section 25, for a range of bytes. */
final class Ascii {
  private Ascii() {}

  static boolean isSpace(byte b) {
    return Syntax.isSpace((char) b);
  }

  /** Skips linear white space, the line ends of folds included. */
  static int skipSpace(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Returns where the range ends without its trailing white space. */
  static int trimEnd(byte[] bytes, int start, int end) {
    int at = end;
    while (at > start && isSpace(bytes[at - 1])) {
      at--;
    }
    return at;
  }

  static int skipToken(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && Syntax.isTokenChar((char) bytes[at])) {
      at++;
    }
    return at;
  }

  static int skipDigits(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end && Syntax.isDigit((char) bytes[at])) {
      at++;
    }
    return at;
  }

  /** Returns a decimal number, at most 2^40, or -1 if the range is not one. */
  static long number(byte[] bytes, int start, int end) {
    long number = start < end ? 0 : -1;
    for (int at = start; at < end; at++) {
      if (!Syntax.isDigit((char) bytes[at])) {
        return -1;
      }
      number = Math.min(1L << 40, 10 * number + bytes[at] - '0');
    }
    return number;
  }

  static boolean equalsIgnoreCase(byte[] bytes, int start, int end, byte[] expected) {
    if (end - start != expected.length) {
      return false;
    }
    for (int n = 0; n < expected.length; n++) {
      byte found = bytes[start + n];
      if (found != expected[n]
          && Syntax.lowerCase((char) found) != Syntax.lowerCase((char) expected[n])) {
        return false;
      }
    }
    return true;
  }

  static String text(byte[] bytes, int start, int end) {
    return new String(bytes, start, end - start, UTF_8);
  }
}
