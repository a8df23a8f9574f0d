package dev.proxychain.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import org.bouncycastle.crypto.macs.SipHash;
import org.bouncycastle.crypto.macs.SipHash128;
import org.bouncycastle.crypto.params.KeyParameter;

/** The protocol's {@code F(a, b, ...)}: each field as a 4-byte length, then its bytes. */
public final class Fields {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final int USUAL_SIZE = 96;

  private byte[] buffer;
  private int size;

  private Fields(int expectedSize) {
    this.buffer = new byte[expectedSize];
  }

  /** Starts a list of fields, usually with the label that says what it is for. */
  public static Fields of(String first) {
    return new Fields(USUAL_SIZE).text(first);
  }

  /** Starts an empty list with room for this many bytes. It grows if it must. */
  public static Fields ofSize(int expectedSize) {
    return new Fields(expectedSize);
  }

  public Fields text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  public Fields number(long number) {
    return text(Long.toString(number));
  }

  public Fields bytes(byte[] bytes) {
    int offset = reserve(bytes.length);
    System.arraycopy(bytes, 0, buffer, offset, bytes.length);
    return this;
  }

  public Fields bytes(Bytes16 bytes) {
    int offset = reserve(Bytes16.LENGTH);
    bytes.writeTo(buffer, offset);
    return this;
  }

  public Fields eightBytes(long bytes) {
    int offset = reserve(Long.BYTES);
    LONGS.set(buffer, offset, bytes);
    return this;
  }

  private int reserve(int length) {
    int offset = size + Integer.BYTES;
    if (offset + length > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(4 * buffer.length, offset + length));
    }
    INTS.set(buffer, size, length);
    size = offset + length;
    return offset;
  }

  public byte[] sha256() {
    MessageDigest digest = Hashes.SHA_256.start();
    digest.update(buffer, 0, size);
    return digest.digest();
  }

  public byte[] hmacSha256(byte[] key) {
    return mac(Hashes.SHA_256.startHmac(key));
  }

  /** Returns all the bytes of a MAC that has its key. */
  public byte[] mac(Mac mac) {
    mac.update(buffer, 0, size);
    return mac.doFinal();
  }

  /** Returns a keyed hash of 64 bits, at a fraction of an HMAC's cost. The key has 16 bytes. */
  public long sipHash(byte[] key) {
    var hash = new SipHash();
    hash.init(new KeyParameter(key));
    hash.update(buffer, 0, size);
    return hash.doFinal();
  }

  /** Returns a keyed hash of 128 bits over the fields and a last part that is too long to copy. */
  public Bytes16 sipHash128(byte[] key, ByteBuffer last) {
    var hash = new SipHash128();
    hash.init(new KeyParameter(key));
    hash.update(buffer, 0, size);
    if (last.hasArray()) {
      hash.update(last.array(), last.arrayOffset() + last.position(), last.remaining());
    } else {
      byte[] copy = new byte[last.remaining()];
      last.get(last.position(), copy);
      hash.update(copy, 0, copy.length);
    }
    byte[] result = new byte[Bytes16.LENGTH];
    hash.doFinal(result, 0);
    return Bytes16.of(result);
  }

  /** Returns the protocol's {@code MAC(key, ...)}: the first 16 bytes of HMAC-SHA-256. */
  public Bytes16 mac(byte[] key) {
    return Bytes16.of(hmacSha256(key));
  }

  public Bytes16 mac(Bytes16 key) {
    return mac(key.toByteArray());
  }
}
