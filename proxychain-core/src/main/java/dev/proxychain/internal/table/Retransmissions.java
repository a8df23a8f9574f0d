package dev.proxychain.internal.table;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;

/**
 * The datagrams accepted in the last 32 s (64 T1), by a keyed hash of the whole message and its
 * source.
 *
 * <p>The table has a fixed size and allocates nothing per message. When a bucket is full its oldest
 * entry goes, which costs that request a new challenge and can never let a replay in.
 */
public final class Retransmissions {
  /** Enough for 8,000 accepted requests a second, at 24 bytes each. */
  public static final int DEFAULT_CAPACITY = 1 << 18;

  private static final long LIFETIME_MILLIS = 32_000;
  private static final int ENTRIES_PER_BUCKET = 8;
  // The fingerprint's two halves, then the time.
  private static final int LONGS_PER_ENTRY = 3;
  private static final int LONGS_PER_BUCKET = ENTRIES_PER_BUCKET * LONGS_PER_ENTRY;
  private static final int MAX_STRIPES = 64;

  /** A part of the table. Hold its monitor from {@link #contains} until after {@link #add}. */
  public static final class Stripe {
    private final long[] entries;

    private Stripe(int buckets) {
      this.entries = new long[buckets * LONGS_PER_BUCKET];
    }

    public boolean contains(Bytes16 fingerprint, long nowMillis) {
      int start = bucketOf(fingerprint);
      for (int at = start; at < start + LONGS_PER_BUCKET; at += LONGS_PER_ENTRY) {
        if (entries[at] == fingerprint.high()
            && entries[at + 1] == fingerprint.low()
            && ageAt(at, nowMillis) <= LIFETIME_MILLIS) {
          return true;
        }
      }
      return false;
    }

    public void add(Bytes16 fingerprint, long nowMillis) {
      int start = bucketOf(fingerprint);
      int oldest = start;
      for (int at = start; at < start + LONGS_PER_BUCKET; at += LONGS_PER_ENTRY) {
        if (ageAt(at, nowMillis) > ageAt(oldest, nowMillis)) {
          oldest = at;
        }
      }
      entries[oldest] = fingerprint.high();
      entries[oldest + 1] = fingerprint.low();
      entries[oldest + 2] = nowMillis;
    }

    // The absolute value keeps a clock that was set back from prolonging an entry.
    private long ageAt(int entry, long nowMillis) {
      return Math.abs(nowMillis - entries[entry + 2]);
    }

    private int bucketOf(Bytes16 fingerprint) {
      return Math.floorMod(fingerprint.low(), entries.length / LONGS_PER_BUCKET) * LONGS_PER_BUCKET;
    }
  }

  // Secret, so that no sender can aim at the hash or the bucket of somebody else's request.
  private final byte[] key;
  private final Stripe[] stripes;

  public Retransmissions(int capacity, SecureRandom random) {
    int buckets = Math.max(1, capacity / ENTRIES_PER_BUCKET);
    this.key = Bytes16.random(random).toByteArray();
    this.stripes = new Stripe[Math.min(MAX_STRIPES, buckets)];
    for (int n = 0; n < stripes.length; n++) {
      stripes[n] = new Stripe(buckets / stripes.length);
    }
  }

  /**
   * Identifies a datagram as proof of one user. The user is part of it because a message can hold
   * credentials under several names, and which of them is checked changes as nonces age.
   */
  public Bytes16 fingerprint(String username, ByteBuffer message, InetSocketAddress source) {
    return Fields.of(username)
        .bytes(source.getAddress().getAddress())
        .eightBytes(source.getPort())
        .sipHash128(key, message);
  }

  public Stripe stripeOf(Bytes16 fingerprint) {
    return stripes[Math.floorMod(fingerprint.high(), stripes.length)];
  }
}
