package dev.proxychain.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A 16-byte key, nonce or hash, big-endian. It compares in constant time and never prints. */
public record Bytes16(long high, long low) {
  public static final int LENGTH = 16;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** Returns the first 16 bytes. */
  public static Bytes16 of(byte[] bytes) {
    return new Bytes16((long) LONGS.get(bytes, 0), (long) LONGS.get(bytes, Long.BYTES));
  }

  public static Bytes16 random(SecureRandom random) {
    byte[] bytes = new byte[LENGTH];
    random.nextBytes(bytes);
    return of(bytes);
  }

  public void writeTo(byte[] target, int offset) {
    LONGS.set(target, offset, high);
    LONGS.set(target, offset + Long.BYTES, low);
  }

  public byte[] toByteArray() {
    byte[] bytes = new byte[LENGTH];
    writeTo(bytes, 0);
    return bytes;
  }

  public String toHex() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes16 that && ((high ^ that.high) | (low ^ that.low)) == 0;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(high ^ low);
  }

  @Override
  public String toString() {
    return "<redacted>";
  }
}
