package dev.proxychain.internal.directory;

import dev.proxychain.internal.sip.Syntax;

/**
 * Telephone numbers from the first to the last. A number is the digits of its E.164 form, which
 * never start with 0.
 */
public record NumberRange(long first, long last) {
  /** Stands for no number. */
  public static final long NONE = 0;

  private static final int MAX_DIGITS = 15;
  private static final String FORM =
      "A number is + and up to 15 digits, such as +15550100; a range is +15550010000..+15550010499";

  public NumberRange {
    int digits = Long.toString(first).length();
    if (first <= NONE || digits > MAX_DIGITS) {
      throw new IllegalArgumentException(FORM);
    }
    if (last < first || Long.toString(last).length() != digits) {
      throw new IllegalArgumentException(
          "A range goes from its lowest number to its highest, and both have as many digits");
    }
  }

  /** Reads {@code +15550100} or {@code +15550010000..+15550010499}. */
  public static NumberRange parse(String text) {
    String[] ends = text.split("\\.\\.", 2);
    return new NumberRange(requireNumber(ends[0]), requireNumber(ends[ends.length - 1]));
  }

  /** Reads a number that an operator wrote. */
  public static long requireNumber(String text) {
    long number = numberIn(text);
    if (number == NONE) {
      throw new IllegalArgumentException(FORM);
    }
    return number;
  }

  /** Returns the number if the text is a + and its digits, and otherwise {@link #NONE}. */
  public static long numberIn(String text) {
    if (text.length() < 2
        || text.length() > 1 + MAX_DIGITS
        || text.charAt(0) != '+'
        || text.charAt(1) == '0') {
      return NONE;
    }
    for (int at = 1; at < text.length(); at++) {
      if (!Syntax.isDigit(text.charAt(at))) {
        return NONE;
      }
    }
    return Long.parseLong(text, 1, text.length(), 10);
  }

  public static String format(long number) {
    return "+" + number;
  }

  public boolean contains(long number) {
    return first <= number && number <= last;
  }

  @Override
  public String toString() {
    return first == last ? format(first) : format(first) + ".." + format(last);
  }
}
