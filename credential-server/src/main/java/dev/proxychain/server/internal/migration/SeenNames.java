package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import java.security.SecureRandom;
import org.bouncycastle.crypto.macs.SipHash;
import org.bouncycastle.crypto.params.KeyParameter;

/**
 * Finds repeated names among millions, in 12 bytes a slot.
 *
 * <p>It keeps 64-bit fingerprints under a random key. Among 5,000,000 names, two share one in fewer
 * than one run in a million; that run reports a duplicate and changes nothing.
 */
final class SeenNames {
  private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;
  private static final int KEY_BYTES = 16;

  private final SipHash hash = new SipHash();
  private long[] fingerprints = new long[1024];
  // Zero marks a free slot.
  private int[] rows = new int[fingerprints.length];
  private int size;

  SeenNames() {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    hash.init(new KeyParameter(key));
  }

  /** Returns the first row that had this name, which is the given one if the name is new. */
  long firstRow(String name, long row) {
    byte[] bytes = name.getBytes(UTF_8);
    hash.update(bytes, 0, bytes.length);
    if (size > rows.length / 4 * 3) {
      grow();
    }
    return putIfAbsent(hash.doFinal(), Math.toIntExact(row));
  }

  private int putIfAbsent(long fingerprint, int row) {
    int mask = rows.length - 1;
    int slot = (int) fingerprint & mask;
    while (rows[slot] != 0 && fingerprints[slot] != fingerprint) {
      slot = (slot + 1) & mask;
    }
    if (rows[slot] == 0) {
      fingerprints[slot] = fingerprint;
      rows[slot] = row;
      size++;
    }
    return rows[slot];
  }

  private void grow() {
    long[] oldFingerprints = fingerprints;
    int[] oldRows = rows;
    if (2L * oldRows.length * SLOT_BYTES > Runtime.getRuntime().maxMemory() / 3) {
      throw new Failure(
          "This heap holds the names of only %d rows. Nothing was imported; give Java a larger -Xmx."
              .formatted(size));
    }
    fingerprints = new long[2 * oldRows.length];
    rows = new int[fingerprints.length];
    size = 0;
    for (int slot = 0; slot < oldRows.length; slot++) {
      if (oldRows[slot] != 0) {
        putIfAbsent(oldFingerprints[slot], oldRows[slot]);
      }
    }
  }
}
