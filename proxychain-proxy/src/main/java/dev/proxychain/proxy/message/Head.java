package dev.proxychain.proxy.message;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A message's headers, in order. Names are long ones, in any case. */
final class Head {
  private static final int USUAL_SIZE = 20;
  private static final int LINE_END = 2;
  private static final int SPREAD = 0x9e3779b1;

  private final List<Field> fields = new ArrayList<>(USUAL_SIZE);
  // A bit for each name that was added, and added again. Most look-ups end at one that is clear.
  private long added;
  private long addedAgain;

  Head copy() {
    var copy = new Head();
    copy.fields.addAll(fields);
    copy.added = added;
    copy.addedAgain = addedAgain;
    return copy;
  }

  int size() {
    return fields.size();
  }

  List<String> values(String name) {
    int first = indexOf(name, 0);
    if (first < 0) {
      return List.of();
    }
    if (!mayRepeat(name)) {
      return List.of(fields.get(first).value());
    }
    List<String> values = new ArrayList<>();
    for (int at = first; at >= 0; at = indexOf(name, at + 1)) {
      values.add(fields.get(at).value());
    }
    return values;
  }

  @Nullable Field first(String name) {
    int at = indexOf(name, 0);
    return at < 0 ? null : fields.get(at);
  }

  boolean repeats(String name) {
    return mayRepeat(name) && values(name).size() > 1;
  }

  private boolean mayRepeat(String name) {
    return (addedAgain & bit(Field.keyOf(name))) != 0;
  }

  private static long bit(int key) {
    return 1L << ((key * SPREAD) >>> (Integer.SIZE - 6));
  }

  private void add(int at, Field field) {
    addedAgain |= added & bit(field.key());
    added |= bit(field.key());
    fields.add(at, field);
  }

  private int indexOf(String name, int from) {
    int key = Field.keyOf(name);
    int end = (added & bit(key)) == 0 ? 0 : fields.size();
    for (int at = from; at < end; at++) {
      if (fields.get(at).is(name, key)) {
        return at;
      }
    }
    return -1;
  }

  void append(Field field) {
    add(fields.size(), field);
  }

  void appendAll(String name, Head other) {
    for (int at = other.indexOf(name, 0); at >= 0; at = other.indexOf(name, at + 1)) {
      append(other.fields.get(at));
    }
  }

  /** Adds a header ahead of the others of its name, and at the very top if it is the first. */
  void prepend(String name, String value) {
    add(Math.max(0, indexOf(name, 0)), Field.of(name, value));
  }

  /** Replaces the first header of this name, which must exist, or removes it if given no value. */
  void replaceFirst(String name, @Nullable String value) {
    int at = indexOf(name, 0);
    if (value == null) {
      fields.remove(at);
    } else {
      fields.set(at, Field.of(name, value));
    }
  }

  void removeIf(String name, Predicate<String> value) {
    int at = indexOf(name, 0);
    while (at >= 0) {
      if (value.test(fields.get(at).value())) {
        fields.remove(at);
      } else {
        at++;
      }
      at = indexOf(name, at);
    }
  }

  /** Returns a whole message that has these headers. */
  byte[] encode(ByteBuffer firstLine, ByteBuffer body) {
    int length = firstLine.remaining() + 2 * LINE_END + body.remaining();
    for (Field field : fields) {
      length += field.length() + LINE_END;
    }
    byte[] message = new byte[length];
    int at = endLine(message, copy(firstLine, message, 0));
    for (Field field : fields) {
      at = endLine(message, field.copyTo(message, at));
    }
    copy(body, message, endLine(message, at));
    return message;
  }

  private static int copy(ByteBuffer part, byte[] message, int at) {
    part.get(part.position(), message, at, part.remaining());
    return at + part.remaining();
  }

  private static int endLine(byte[] message, int at) {
    message[at] = '\r';
    message[at + 1] = '\n';
    return at + LINE_END;
  }
}
