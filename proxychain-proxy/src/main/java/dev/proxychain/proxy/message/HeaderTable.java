package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.CompactNames;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * A message's bytes, and the offsets of its headers in order. A value is decoded only if it is
 * read. No byte is ever overwritten: an edit appends a line to the array, and changes the offsets.
 */
final class HeaderTable {
  private static final Pattern FOLD = Pattern.compile("\r\n[ \t]+");
  private static final int USUAL_HEADERS = 14;
  static final int LINE_END = 2;

  // The columns of a header's row. END is the position of its line end.
  private static final int NAME = 0;
  private static final int START = 1;
  private static final int VALUE = 2;
  private static final int END = 3;
  private static final int ROW = 4;

  private byte[] bytes;
  private int used;
  private int[] rows;
  private int size;
  private boolean folded;
  // Sets of HeaderName bits.
  private int present;
  private int repeated;

  /** Takes over an array, whose bytes after {@code used} are free for edits. */
  HeaderTable(byte[] bytes, int used) {
    this(bytes, used, new int[USUAL_HEADERS * ROW]);
  }

  private HeaderTable(byte[] bytes, int used, int[] rows) {
    this.bytes = bytes;
    this.used = used;
    this.rows = rows;
  }

  /** Returns a copy that shares the bytes. The copy gets the free room, being the one to edit. */
  HeaderTable copy() {
    var copy = new HeaderTable(bytes, used, rows.clone());
    copy.size = size;
    copy.folded = folded;
    copy.present = present;
    copy.repeated = repeated;
    used = bytes.length;
    return copy;
  }

  byte[] bytes() {
    return bytes;
  }

  long heapBytes() {
    return bytes.length + (long) Integer.BYTES * rows.length;
  }

  int size() {
    return size;
  }

  boolean has(HeaderName name) {
    return (present & name.bit()) != 0;
  }

  boolean repeats(HeaderName name) {
    return (repeated & name.bit()) != 0;
  }

  /** Returns the index of the first such header from {@code from} on, or -1. */
  int indexOf(HeaderName name, int from) {
    int bit = name.bit();
    for (int index = from; (present & bit) != 0 && index < size; index++) {
      if (rows[index * ROW + NAME] == bit) {
        return index;
      }
    }
    return -1;
  }

  int indexOf(String name, int from) {
    HeaderName known = HeaderName.of(name);
    int index = indexOf(known, from);
    while (known == HeaderName.OTHER && index >= 0 && !isNamed(index, name)) {
      index = indexOf(known, index + 1);
    }
    return index;
  }

  /** Most names differ in length, and no string is made of those. */
  private boolean isNamed(int index, String name) {
    int start = start(index);
    int end = Ascii.skipToken(bytes, start, end(index));
    return (end - start == name.length() || end - start == 1)
        && CompactNames.expand(Ascii.text(bytes, start, end)).equalsIgnoreCase(name);
  }

  int start(int index) {
    return rows[index * ROW + START];
  }

  int valueStart(int index) {
    return rows[index * ROW + VALUE];
  }

  int valueEnd(int index) {
    return Ascii.trimEnd(bytes, valueStart(index), end(index));
  }

  int end(int index) {
    return rows[index * ROW + END];
  }

  /** Returns the value, unfolded and trimmed. */
  String value(int index) {
    String value = Ascii.text(bytes, valueStart(index), valueEnd(index));
    return folded ? FOLD.matcher(value).replaceAll(" ") : value;
  }

  /** Returns the value as a number, or -1 if it is none. */
  long number(int index) {
    return Ascii.number(bytes, valueStart(index), valueEnd(index));
  }

  /** Hears that some header goes on over several lines. */
  void noteFold() {
    folded = true;
  }

  /** Lists a line that is in the array already. */
  void add(int index, HeaderName name, int start, int valueStart, int end) {
    if (size * ROW == rows.length) {
      rows = Arrays.copyOf(rows, 2 * rows.length);
    }
    int row = index * ROW;
    if (index < size) {
      System.arraycopy(rows, row, rows, row + ROW, size * ROW - row);
    }
    rows[row + NAME] = name.bit();
    rows[row + START] = start;
    rows[row + VALUE] = valueStart;
    rows[row + END] = end;
    size++;
    repeated |= present & name.bit();
    present |= name.bit();
  }

  /** Writes a header of our own, whose value has no line break. */
  void insert(int index, String name, String value) {
    insert(index, HeaderName.of(name), name, value);
  }

  void insert(int index, HeaderName name, String spelling, String value) {
    // What was not UTF-8 in an edited header stays one byte long.
    int start = appendLine(spelling + ": " + value.replace('\uFFFD', '?'));
    add(index, name, start, start + spelling.length() + 2, used - LINE_END);
  }

  /** Writes a line and its line end after all other bytes, and returns where it starts. */
  int appendLine(String text) {
    byte[] line = text.getBytes(UTF_8);
    int start = used;
    used += line.length + LINE_END;
    if (used > bytes.length) {
      bytes = Arrays.copyOf(bytes, used + Math.max(SipMessage.ROOM_FOR_EDITS, used / 8));
    }
    System.arraycopy(line, 0, bytes, start, line.length);
    bytes[used - 2] = '\r';
    bytes[used - 1] = '\n';
    return start;
  }

  int endOfAppended() {
    return used - LINE_END;
  }

  void remove(int index) {
    size--;
    System.arraycopy(rows, (index + 1) * ROW, rows, index * ROW, (size - index) * ROW);
    present = 0;
    repeated = 0;
    for (int row = 0; row < size * ROW; row += ROW) {
      repeated |= present & rows[row + NAME];
      present |= rows[row + NAME];
    }
  }

  /** Returns the length of a whole message, with a first line and a body of these lengths. */
  int lengthWith(int firstLine, int body) {
    int length = firstLine + 2 * LINE_END + body;
    for (int index = 0; index < size; index++) {
      length += end(index) - start(index) + LINE_END;
    }
    return length;
  }

  /** Returns a whole message. Lines that still follow each other are copied as one slice. */
  byte[] splice(int firstLineStart, int firstLineEnd, int bodyStart, int bodyEnd) {
    var message = new MessageWriter(lengthWith(firstLineEnd - firstLineStart, bodyEnd - bodyStart));
    int sliceStart = firstLineStart;
    int sliceEnd = firstLineEnd;
    for (int index = 0; index < size; index++) {
      if (start(index) != sliceEnd + LINE_END) {
        message.bytes(bytes, sliceStart, sliceEnd).endLine();
        sliceStart = start(index);
      }
      sliceEnd = end(index);
    }
    return message
        .bytes(bytes, sliceStart, sliceEnd)
        .endLine()
        .endLine()
        .bytes(bytes, bodyStart, bodyEnd)
        .toBytes();
  }
}
