package dev.proxychain.client.internal.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.AuthHeader;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Reads fields from untrusted bytes. Anything malformed is an {@link IllegalArgumentException} that
 * quotes none of them, and no length is believed before its bytes are seen to be there.
 */
public final class Input {
  private final ByteBuf buffer;

  public Input(byte[] bytes) {
    this(Unpooled.wrappedBuffer(bytes));
  }

  public Input(ByteBuf buffer) {
    this.buffer = buffer;
  }

  public static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }

  private ByteBuf next(int length) {
    require(buffer.readableBytes() >= length, "a field is cut short");
    return buffer;
  }

  public int u8() {
    return next(1).readUnsignedByte();
  }

  /** Reads a byte of this many flags, whose other bits must be clear. */
  public boolean[] flags(int count) {
    int bits = u8();
    require(bits >> count == 0, "an unknown flag is set");
    boolean[] flags = new boolean[count];
    for (int bit = 0; bit < count; bit++) {
      flags[bit] = (bits >> bit & 1) != 0;
    }
    return flags;
  }

  public boolean flag() {
    return flags(1)[0];
  }

  /** Reads a byte that is a position in {@code choices}. */
  public <T> T choice(List<T> choices) {
    int code = u8();
    require(code < choices.size(), "a code is unknown");
    return choices.get(code);
  }

  public int i32() {
    return next(Integer.BYTES).readInt();
  }

  public long u48() {
    return (long) u8() << 40 | (long) u8() << 32 | Integer.toUnsignedLong(i32());
  }

  public long i64() {
    return next(Long.BYTES).readLong();
  }

  /** Reads a number that is not negative. */
  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      require(shift < 63, "a number is too large");
      int part = u8();
      value |= (part & 0x7fL) << shift;
      if (part < 0x80) {
        return value;
      }
    }
  }

  public int numberUpTo(int max) {
    long value = number();
    require(value <= max, "a number is too large");
    return (int) value;
  }

  public Bytes16 bytes16() {
    return new Bytes16(i64(), i64());
  }

  public byte[] raw(int length) {
    ByteBuf source = next(length);
    byte[] value = new byte[length];
    source.readBytes(value);
    return value;
  }

  public byte[] bytes() {
    return raw(numberUpTo(Integer.MAX_VALUE));
  }

  public String text() {
    byte[] bytes = bytes();
    require(ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), UTF_8), "a text is not UTF-8");
    return new String(bytes, UTF_8);
  }

  /** Reads the name of a user or a realm. */
  public String name() {
    String name = text();
    require(name.length() <= AuthHeader.MAX_NAME_LENGTH, "a name is too long");
    return name;
  }

  public <T> List<T> list(int max, Function<Input, T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = numberUpTo(max); left > 0; left--) {
      items.add(reader.apply(this));
    }
    return items;
  }

  public boolean hasMore() {
    return buffer.isReadable();
  }

  public void skipRest() {
    buffer.skipBytes(buffer.readableBytes());
  }

  public void end() {
    require(!hasMore(), "bytes follow the last field");
  }
}
