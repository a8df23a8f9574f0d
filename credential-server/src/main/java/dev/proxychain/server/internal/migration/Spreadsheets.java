package dev.proxychain.server.internal.migration;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Handles the changes that spreadsheets and database exports make to text. */
final class Spreadsheets {
  private static final Set<String> NULLS = Set.of("NULL", "null", "\\N");
  private static final Pattern TEXT_FORMULA = Pattern.compile("=\"([^\"]*)\"");
  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?\\d([.,]\\d+[Ee]\\+?|[Ee]\\+)\\d{1,3}");
  private static final Pattern FORMATTED_NUMBER =
      Pattern.compile("[+-]?(\\d+[.,]0{1,2}|[1-9]\\d{0,2}([.,\\h]\\d{3})++)");
  private static final Pattern NO_VALUE =
      Pattern.compile("#(N/A|NAME\\?|(REF|VALUE|NUM|NULL|DIV/0)!|#{3,})|N/A|n/a|NA|NaN");

  private static final Pattern WRAPPED = Pattern.compile("[\\[({].*|(['\"`]).*\\1[])}]*");

  private Spreadsheets() {}

  /** Returns the text that a cell stands for. */
  static String valueOf(Column column, String cell, boolean verbatim) throws BadRow {
    String value = column == Column.PASSWORD ? cell : trim(cell);
    if (NULLS.contains(value) && column != Column.USERNAME) {
      return "";
    }
    if (verbatim || value.isEmpty()) {
      return value;
    }
    if (value.startsWith("=")) {
      Matcher formula = TEXT_FORMULA.matcher(value);
      if (formula.matches()) {
        return formula.group(1);
      }
    }
    if (column == Column.USERNAME || column == Column.PASSWORD) {
      checkIntact(column, value);
    } else if (column != Column.DOMAIN
        && column != Column.REALM
        && SCIENTIFIC.matcher(value).matches()) {
      throw turnedIntoNumber(column, value);
    }
    return value;
  }

  private static void checkIntact(Column column, String value) throws BadRow {
    boolean isName = column == Column.USERNAME;
    if (SCIENTIFIC.matcher(value).matches()
        || (isName && FORMATTED_NUMBER.matcher(value).matches())) {
      throw turnedIntoNumber(column, value);
    }
    if (NO_VALUE.matcher(value).matches() || NULLS.contains(value)) {
      throw doubtful("The " + column + " is a mark for a missing value. Fill it in");
    }
    if (isName && WRAPPED.matcher(value).matches()) {
      throw doubtful(
          "The username stands in quotes or brackets, so this may not be CSV. Save the file as CSV");
    }
    if (isName && value.startsWith("#")) {
      throw doubtful("The username starts with #, like a comment. Remove the row");
    }
    if (value.length() != trim(value).length()) {
      throw doubtful("The " + column + " starts or ends with a space. Remove that");
    }
  }

  private static BadRow turnedIntoNumber(Column column, String value) {
    return doubtful(
        "A spreadsheet has turned the %s into a number%s. Export the column again as text"
            .formatted(column, column == Column.USERNAME ? ", " + value : ""));
  }

  private static BadRow doubtful(String causeAndFix) {
    return new BadRow(causeAndFix + ", or use --verbatim if it is right.");
  }

  /** Like {@link String#strip}, and also for no-break spaces and stray byte-order marks. */
  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isPadding(text.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isPadding(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
  }
}
