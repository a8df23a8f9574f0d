package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the head of a sloppy message in the one form that every parser reads alike: lines that
 * end in CRLF, no folds, single spaces in the first line, and "?" for bytes that are not UTF-8. The
 * result is what the proxy checks and forwards.
 */
final class Normalizer {
  private static final Pattern EMPTY_LINE = Pattern.compile("\n\r?\n");
  private static final Pattern FOLD = Pattern.compile("\r?\n[ \t]+");
  private static final Pattern BLANKS = Pattern.compile("[ \t]+");

  // A colon would make the "name" a first address, as in "sip:a@b, <sip:c@d>".
  private static final Pattern UNQUOTED_NAME = Pattern.compile("([^\"<>\\\\:]++)(<.*)");
  private static final Pattern BARE_URI =
      Pattern.compile("(sips?:[^@<>\"\\s:]++@[^@<>\"\\s;,?]++)((?:;[^@]*)?)");

  private Normalizer() {}

  /** Returns the message rewritten, or null if that changes nothing or its head has no end. */
  static byte @Nullable [] normalize(byte[] bytes, int length) {
    int start = Ascii.skipSpace(bytes, 0, length);
    // One character to a byte, so that positions in the text are positions in the message.
    Matcher emptyLine = EMPTY_LINE.matcher(new String(bytes, 0, length, ISO_8859_1));
    if (!emptyLine.find(start)) {
      return null;
    }
    String head = Ascii.text(bytes, start, emptyLine.start());
    List<String> lines = FOLD.matcher(head).replaceAll(" ").lines().toList();
    if (lines.stream().anyMatch(line -> withoutPadding(line).isEmpty())) {
      return null;
    }
    var message = new MessageWriter(length);
    message.text(BLANKS.matcher(lines.get(0).stripTrailing()).replaceAll(" ")).endLine();
    lines.subList(1, lines.size()).forEach(line -> message.text(withoutPadding(line)).endLine());
    byte[] result = message.endLine().bytes(bytes, emptyLine.end(), length).toBytes();
    return Arrays.equals(result, 0, result.length, bytes, 0, length) ? null : result;
  }

  /** Some phones write the zero that ends a C string. */
  private static String withoutPadding(String line) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == 0) {
      end--;
    }
    return line.substring(0, end);
  }

  /** Returns From or To with the quotes or brackets that it lacks, or else as it is. */
  static String normalizeAddress(String value) {
    Matcher name = UNQUOTED_NAME.matcher(value);
    if (name.matches()) {
      return '"' + name.group(1).trim() + "\" " + name.group(2);
    }
    Matcher uri = BARE_URI.matcher(value);
    return uri.matches() ? "<" + uri.group(1) + ">" + uri.group(2) : value;
  }
}
