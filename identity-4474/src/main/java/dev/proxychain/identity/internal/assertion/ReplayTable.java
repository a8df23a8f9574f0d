package dev.proxychain.identity.internal.assertion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Hashes;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The signatures that have been accepted, in a table of fixed size.
 *
 * <p>A signature may come again for a short time in the same call, as a retransmission or a fork. A
 * full bucket forgets the entry with the earliest date and from then on refuses that date and all
 * before it, so forgetting never lets a replay in.
 */
public final class ReplayTable {
  private static final int ENTRIES_PER_BUCKET = 16;
  private static final int ID = 0;
  private static final int CALL = 1;
  private static final int SIGNED_AT = 2;
  private static final int FIRST_SEEN = 3;
  private static final int LONGS_PER_ENTRY = 4;
  private static final int LONGS_PER_BUCKET = ENTRIES_PER_BUCKET * LONGS_PER_ENTRY;
  private static final int ES256_R_BYTES = 32;
  // The half of CALL that stands for the target, if there is one.
  private static final long TARGET_BITS = 0xffff_ffffL;

  // Secret, so that no signer can aim at the bucket of somebody else's request.
  private final byte[] salt = Bytes16.random(new SecureRandom()).toByteArray();
  private final long forkWindowMillis;
  private final long[] entries;
  private final long[] forgottenUpTo;

  public ReplayTable(int capacity, Duration forkWindow) {
    int buckets = Math.max(1, capacity / ENTRIES_PER_BUCKET);
    this.forkWindowMillis = forkWindow.toMillis();
    this.entries = new long[buckets * LONGS_PER_BUCKET];
    this.forgottenUpTo = new long[buckets];
  }

  /**
   * Returns whether the request is new, and not a retransmission or a fork.
   *
   * @param target if not null, the signature may also come again at any time, in any call to it
   */
  public boolean admit(Assertion assertion, @Nullable String target, long nowMillis)
      throws Refusal {
    // Anyone can turn an ECDSA signature (r, s) into (r, -s), so s must not count. A PASSporT does
    // need r: two calls between the same parties in one second have the same claims.
    MessageDigest sha256 = Hashes.SHA_256.start();
    sha256.update(salt);
    if (assertion.algorithm() == IdentityAlgorithm.ES256) {
      sha256.update(assertion.signature(), 0, ES256_R_BYTES);
    }
    Bytes16 id = Bytes16.of(sha256.digest(assertion.input()));
    long call = hash(sha256, assertion.call());
    if (target != null) {
      call = (call & ~TARGET_BITS) | (hash(sha256, target) & TARGET_BITS);
    }
    int bucket = Math.floorMod(id.low(), forgottenUpTo.length);
    return admit(bucket, id.high(), call, target != null, assertion.signedAt(), nowMillis);
  }

  private long hash(MessageDigest sha256, String text) {
    sha256.update(salt);
    return Bytes16.of(sha256.digest(text.getBytes(UTF_8))).high();
  }

  private synchronized boolean admit(
      int bucket, long id, long call, boolean hasTarget, long signedAt, long nowMillis)
      throws Refusal {
    int start = bucket * LONGS_PER_BUCKET;
    int earliest = start;
    for (int at = start; at < start + LONGS_PER_BUCKET; at += LONGS_PER_ENTRY) {
      if (entries[at + ID] == id) {
        long difference = entries[at + CALL] ^ call;
        if (hasTarget && (difference & TARGET_BITS) == 0) {
          return false;
        }
        if ((hasTarget ? difference & ~TARGET_BITS : difference) != 0) {
          throw new Refusal(Kind.REPLAYED, "The signature was used for another call");
        }
        if (Math.abs(nowMillis - entries[at + FIRST_SEEN]) > forkWindowMillis) {
          throw new Refusal(Kind.REPLAYED, "The request came again, too late to be a fork");
        }
        return false;
      }
      if (entries[at + SIGNED_AT] < entries[earliest + SIGNED_AT]) {
        earliest = at;
      }
    }
    if (signedAt <= forgottenUpTo[bucket] || signedAt < entries[earliest + SIGNED_AT]) {
      throw new Refusal(Kind.STALE_DATE, "The request is older than the replay table remembers");
    }
    forgottenUpTo[bucket] = entries[earliest + SIGNED_AT];
    entries[earliest + ID] = id;
    entries[earliest + CALL] = call;
    entries[earliest + SIGNED_AT] = signedAt;
    entries[earliest + FIRST_SEEN] = nowMillis;
    return true;
  }
}
