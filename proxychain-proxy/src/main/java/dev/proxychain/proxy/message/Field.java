package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.CompactNames;
import dev.proxychain.internal.sip.Syntax;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One header with its continuation lines, as a range of bytes. It is decoded only if it is read.
 */
final class Field {
  private static final Pattern FOLD = Pattern.compile("\r\n[ \t]+");

  private final byte[] bytes;
  private final int start;
  private final int nameEnd;
  private final int end;
  private final @Nullable String longName;
  private final int key;
  private @Nullable String value;

  /**
   * Creates a view of {@code bytes}, which nobody changes afterwards.
   *
   * @param nameEnd the position after the name, which only blanks part from the colon
   * @param end the position of the line end
   */
  Field(byte[] bytes, int start, int nameEnd, int end) {
    this.bytes = bytes;
    this.start = start;
    this.nameEnd = nameEnd;
    this.end = end;
    if (nameEnd - start == 1) {
      this.longName = CompactNames.expand(Character.toString(bytes[start]));
      this.key = keyOf(longName);
    } else {
      this.longName = null;
      this.key = keyOf(nameEnd - start, bytes[start]);
    }
  }

  /** Returns a header of our own. The value has no line break. */
  static Field of(String name, String text) {
    // What was not UTF-8 in an edited header stays one byte long.
    String value = text.replace('\uFFFD', '?');
    byte[] line = (name + ": " + value).getBytes(UTF_8);
    var field = new Field(line, 0, name.length(), line.length);
    field.value = value;
    return field;
  }

  /** Returns a number that tells most names apart, in any case, before their letters are read. */
  static int keyOf(String name) {
    return keyOf(name.length(), name.charAt(0));
  }

  private static int keyOf(int length, int firstLetter) {
    return length << Character.SIZE | Syntax.lowerCase((char) firstLetter);
  }

  int key() {
    return key;
  }

  boolean is(String name, int keyOfName) {
    if (key != keyOfName) {
      return false;
    }
    if (longName != null) {
      return longName.equalsIgnoreCase(name);
    }
    for (int at = 1; at < name.length(); at++) {
      char written = (char) bytes[start + at];
      char wanted = name.charAt(at);
      if (written != wanted && Syntax.lowerCase(written) != Syntax.lowerCase(wanted)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the value, unfolded and trimmed. */
  String value() {
    String known = value;
    if (known == null) {
      int first = nameEnd;
      while (bytes[first] != ':') {
        first++;
      }
      first += first + 1 < end && bytes[first + 1] == ' ' ? 2 : 1;
      known = new String(bytes, first, end - first, UTF_8);
      known = (known.indexOf('\n') < 0 ? known : FOLD.matcher(known).replaceAll(" ")).trim();
      value = known;
    }
    return known;
  }

  /** Returns this header with more text at its end. What it had stays as it was written. */
  Field plus(String text) {
    byte[] more = text.getBytes(UTF_8);
    byte[] line = new byte[length() + more.length];
    System.arraycopy(more, 0, line, copyTo(line, 0), more.length);
    return new Field(line, 0, nameEnd - start, line.length);
  }

  int length() {
    return end - start;
  }

  /** Copies it without a line end, and returns the position after it. */
  int copyTo(byte[] target, int at) {
    System.arraycopy(bytes, start, target, at, length());
    return at + length();
  }
}
