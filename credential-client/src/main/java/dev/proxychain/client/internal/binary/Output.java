package dev.proxychain.client.internal.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.bytes.Bytes16;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.function.BiConsumer;

/** Writes fields that {@link Input} reads. */
public final class Output {
  private final ByteBuf buffer;

  public Output() {
    this(Unpooled.buffer());
  }

  public Output(ByteBuf buffer) {
    this.buffer = buffer;
  }

  public Output u8(int value) {
    buffer.writeByte(value);
    return this;
  }

  /** Writes up to eight flags in one byte, the first in the lowest bit. */
  public Output flags(boolean... flags) {
    int bits = 0;
    for (int bit = 0; bit < flags.length; bit++) {
      bits |= flags[bit] ? 1 << bit : 0;
    }
    return u8(bits);
  }

  public Output i32(int value) {
    buffer.writeInt(value);
    return this;
  }

  public Output u48(long value) {
    return u8((int) (value >>> 40)).u8((int) (value >>> 32)).i32((int) value);
  }

  public Output i64(long value) {
    buffer.writeLong(value);
    return this;
  }

  /** Writes seven bits to a byte, lowest first, so that a small number takes little room. */
  public Output number(long value) {
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      u8((int) rest | 0x80);
    }
    return u8((int) rest);
  }

  public Output bytes16(Bytes16 value) {
    return i64(value.high()).i64(value.low());
  }

  public Output raw(byte[] value) {
    buffer.writeBytes(value);
    return this;
  }

  public Output bytes(byte[] value) {
    return number(value.length).raw(value);
  }

  public Output text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public <T> Output list(List<T> items, BiConsumer<Output, T> writer) {
    number(items.size());
    items.forEach(item -> writer.accept(this, item));
    return this;
  }

  public int size() {
    return buffer.readableBytes();
  }

  public byte[] toByteArray() {
    return ByteBufUtil.getBytes(buffer);
  }
}
