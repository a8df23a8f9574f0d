package dev.proxychain.internal.digest;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Makes Digest nonces, recognises them, and accepts each nonce count once. Thread-safe.
 *
 * <p>After the lease's prefix come 32 hex digits: the time (8), a serial number (8) and a MAC (16).
 * The MAC covers the address challenged, so a nonce proves that its sender receives packets there.
 * Only a right response writes to the table, so strangers cannot evict anything.
 */
public final class Nonces {
  /** How long a nonce is good for. */
  public static final int LIFETIME_SECONDS = 300;

  /** How many nonces in use are tracked by default, at 8 bytes each. */
  public static final int DEFAULT_CAPACITY = 1 << 19;

  private static final int SUFFIX_LENGTH = 32;
  private static final int MAX_COUNT = 0xffff;
  private static final int COUNT_WINDOW = 16;

  /** A nonce that this process made. */
  public record Nonce(int second, int serial) {}

  private final byte[] key;
  private final AtomicInteger lastSerial = new AtomicInteger();
  // Each slot: the serial (32 bits), its highest count (16), and which of the last 16 were seen.
  private final AtomicLongArray slots;

  public Nonces(int capacity, SecureRandom random) {
    this.key = Bytes16.random(random).toByteArray();
    this.slots = new AtomicLongArray(capacity);
  }

  /** Returns a new nonce's last 32 characters, which serve under every algorithm offered. */
  public String newSuffix(Lease lease, InetAddress source, long epochSecond) {
    long stamp = epochSecond << 32 | Integer.toUnsignedLong(lastSerial.incrementAndGet());
    return HexFormat.of().toHexDigits(stamp)
        + HexFormat.of().toHexDigits(mac(lease, source, stamp));
  }

  /** Returns the nonce if it was made here, for this source, and recently; otherwise null. */
  public @Nullable Nonce recognise(
      String nonce, DigestHash hash, Lease lease, InetAddress source, long epochSecond) {
    int start = hash.prefixLength();
    if (nonce.length() != start + SUFFIX_LENGTH) {
      return null;
    }
    for (int at = start; at < nonce.length(); at++) {
      if (!HexFormat.isHexDigit(nonce.charAt(at))) {
        return null;
      }
    }
    long stamp = HexFormat.fromHexDigitsToLong(nonce, start, start + 16);
    long mac = HexFormat.fromHexDigitsToLong(nonce, start + 16, nonce.length());
    int second = (int) (stamp >>> 32);
    // The absolute value keeps a clock that was set back from prolonging a nonce.
    boolean fresh = Math.abs((long) ((int) epochSecond - second)) <= LIFETIME_SECONDS;
    return fresh && mac == mac(lease, source, stamp) ? new Nonce(second, (int) stamp) : null;
  }

  private long mac(Lease lease, InetAddress source, long stamp) {
    return Fields.of("nonce")
        .eightBytes(lease.id())
        .eightBytes(stamp)
        .bytes(source.getAddress())
        .sipHash(key);
  }

  /** Uses up a count. Returns false if it was used before, or if that can no longer be told. */
  public boolean use(Nonce nonce, long count) {
    if (count > MAX_COUNT) {
      return false;
    }
    int index = Integer.remainderUnsigned(nonce.serial(), slots.length());
    while (true) {
      long slot = slots.get(index);
      long updated = withCount(slot, nonce.serial(), (int) count);
      if (updated == slot) {
        return false;
      }
      if (slots.compareAndSet(index, slot, updated)) {
        return true;
      }
    }
  }

  /** Returns whether {@link #use} would refuse this count. */
  public boolean isUsed(Nonce nonce, long count) {
    long slot = slots.get(Integer.remainderUnsigned(nonce.serial(), slots.length()));
    return count > MAX_COUNT || withCount(slot, nonce.serial(), (int) count) == slot;
  }

  /** Returns the slot with the count recorded, or unchanged if the count must be refused. */
  private long withCount(long slot, int serial, int count) {
    int holder = (int) (slot >>> 32);
    if (slot == 0 || holder != serial) {
      return slot != 0 && isNewer(holder, serial) ? slot : pack(serial, count, 1);
    }
    int highest = (int) (slot >>> 16) & MAX_COUNT;
    int seen = (int) slot & 0xffff;
    if (count > highest) {
      return pack(serial, count, seen << Math.min(COUNT_WINDOW, count - highest) | 1);
    }
    return highest - count < COUNT_WINDOW ? slot | 1L << (highest - count) : slot;
  }

  // By distance from the latest serial, which stays right when serials wrap around.
  private boolean isNewer(int one, int other) {
    int latest = lastSerial.get();
    return Integer.compareUnsigned(latest - one, latest - other) < 0;
  }

  private static long pack(int serial, int highest, int seen) {
    return (long) serial << 32 | (long) highest << 16 | (seen & 0xffff);
  }
}
