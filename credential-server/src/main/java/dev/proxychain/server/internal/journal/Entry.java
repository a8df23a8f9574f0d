package dev.proxychain.server.internal.journal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement of the schema, or a whole row that is inserted or deleted. An update is both.
 *
 * @param text the statement, or the row's table
 * @param values the row's, in the order of its columns
 */
public record Entry(Kind kind, String text, List<@Nullable Object> values) {
  /** The ordinals are stored. */
  public enum Kind {
    SCHEMA,
    INSERT,
    DELETE
  }

  private static final int NULL = 0;
  private static final int BOOLEAN = 1;
  private static final int NUMBER = 2;
  private static final int TEXT = 3;
  private static final int BYTES = 4;

  // Unlike UTF-8, writeUTF keeps any string as it is, but it takes only 64 KiB at a time.
  private static final int TEXT_PIECE = 16_384;

  @SuppressWarnings("EnumOrdinal")
  byte[] encode() throws IOException {
    var bytes = new ByteArrayOutputStream(256);
    var out = new DataOutputStream(bytes);
    out.writeByte(kind.ordinal());
    writeText(out, text);
    for (Object value : values) {
      writeValue(out, value);
    }
    return bytes.toByteArray();
  }

  private void writeValue(DataOutputStream out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeByte(NULL);
    } else if (value instanceof Boolean truth) {
      out.writeByte(BOOLEAN);
      out.writeBoolean(truth);
    } else if (value instanceof Long || value instanceof Integer || value instanceof Short) {
      out.writeByte(NUMBER);
      out.writeLong(((Number) value).longValue());
    } else if (value instanceof String string) {
      out.writeByte(TEXT);
      writeText(out, string);
    } else if (value instanceof LocalDateTime time) {
      writeValue(out, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else if (value instanceof byte[] bytes) {
      out.writeByte(BYTES);
      out.writeInt(bytes.length);
      out.write(bytes);
    } else {
      throw new IOException(
          "The journal cannot store a %s, as in %s".formatted(value.getClass().getName(), text));
    }
  }

  /** Writes pieces, of which only the last is short. */
  private static void writeText(DataOutputStream out, String text) throws IOException {
    for (int at = 0; at <= text.length(); at += TEXT_PIECE) {
      out.writeUTF(text.substring(at, Math.min(text.length(), at + TEXT_PIECE)));
    }
  }

  static Entry decode(byte[] bytes) throws DamagedJournalException {
    var in = new DataInputStream(new ByteArrayInputStream(bytes));
    try {
      Kind kind = Kind.values()[in.readUnsignedByte()];
      String text = readText(in);
      List<@Nullable Object> values = new ArrayList<>();
      while (in.available() > 0) {
        values.add(readValue(in));
      }
      return new Entry(kind, text, values);
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new DamagedJournalException("has a malformed entry");
    }
  }

  private static @Nullable Object readValue(DataInputStream in) throws IOException {
    return switch (in.readByte()) {
      case NULL -> null;
      case BOOLEAN -> in.readBoolean();
      case NUMBER -> in.readLong();
      case TEXT -> readText(in);
      case BYTES -> {
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
          throw new IOException("A value is longer than its entry");
        }
        yield in.readNBytes(length);
      }
      default -> throw new IOException("A value has an unknown type");
    };
  }

  private static String readText(DataInputStream in) throws IOException {
    var text = new StringBuilder();
    String piece;
    do {
      piece = in.readUTF();
      text.append(piece);
    } while (piece.length() == TEXT_PIECE);
    return text.toString();
  }
}
