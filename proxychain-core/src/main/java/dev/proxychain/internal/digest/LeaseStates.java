package dev.proxychain.internal.digest;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One user's Leased Digest states, packed so that memory, the wire and files share one form.
 *
 * <p>For each lease: its id (4 bytes), a mask of the {@link Ha1Kind}s asked for (1), a mask of
 * those that the account has (1), then the state of each that it has, in the order of their bits.
 */
public final class LeaseStates {
  public static final LeaseStates EMPTY = new LeaseStates(new byte[0]);

  private static final List<Ha1Kind> KINDS = List.of(Ha1Kind.values());
  private static final int ALL_KINDS = (1 << KINDS.size()) - 1;
  private static final int ASKED = 4;
  private static final int PRESENT = 5;
  private static final int HEADER = 6;

  private final byte[] packed;

  private LeaseStates(byte[] packed) {
    this.packed = packed;
  }

  public static LeaseStates compute(Ha1Set secrets, List<Lease> leases, Set<DigestHash> hashes) {
    var packed = new ByteArrayOutputStream();
    for (Lease lease : leases) {
      var states = new ByteArrayOutputStream();
      int asked = 0;
      int present = 0;
      for (Ha1Kind kind : KINDS) {
        if (!hashes.contains(kind.hash())) {
          continue;
        }
        asked |= kind.bit();
        byte[] ha1 = secrets.get(kind);
        if (ha1 != null) {
          present |= kind.bit();
          states.writeBytes(kind.hash().begin(ha1, lease));
        }
      }
      packed.writeBytes(
          ByteBuffer.allocate(HEADER)
              .putInt(lease.id())
              .put((byte) asked)
              .put((byte) present)
              .array());
      packed.writeBytes(states.toByteArray());
    }
    return new LeaseStates(packed.toByteArray());
  }

  /**
   * Reads what {@link #packed} gave, and keeps the array.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static LeaseStates unpack(byte[] packed) {
    var states = new LeaseStates(packed);
    int at = 0;
    while (at + HEADER <= packed.length
        && (packed[at + ASKED] & ~ALL_KINDS) == 0
        && (packed[at + PRESENT] & ~packed[at + ASKED]) == 0) {
      at = states.end(at);
    }
    if (at != packed.length) {
      throw new IllegalArgumentException("Malformed lease states");
    }
    return states;
  }

  /** Views an array that {@link #packed} gave, for holders that cannot afford this wrapper. */
  public static LeaseStates view(byte[] packed) {
    return new LeaseStates(packed);
  }

  /** Returns the packed form, which callers do not modify. */
  public byte[] packed() {
    return packed;
  }

  /** Returns whether the issuer was asked for these states; the account may still have none. */
  public boolean covers(Lease lease, DigestHash hash) {
    int at = find(lease.id());
    return at >= 0 && (packed[at + ASKED] & Ha1Kind.of(hash, false).bit()) != 0;
  }

  public byte @Nullable [] state(Lease lease, Ha1Kind kind) {
    int at = find(lease.id());
    if (at < 0 || (packed[at + PRESENT] & kind.bit()) == 0) {
      return null;
    }
    int start = at + HEADER + lengthOf(packed[at + PRESENT] & (kind.bit() - 1));
    return Arrays.copyOfRange(packed, start, start + kind.hash().stateLength());
  }

  /** Returns the states of the given leases only, from {@code newer} where it has them. */
  public LeaseStates merge(LeaseStates newer, Collection<Lease> leases) {
    var merged = new ByteArrayOutputStream();
    for (Lease lease : leases) {
      LeaseStates source = newer.find(lease.id()) >= 0 ? newer : this;
      int at = source.find(lease.id());
      if (at >= 0) {
        merged.write(source.packed, at, source.end(at) - at);
      }
    }
    return merged.size() == 0 ? EMPTY : new LeaseStates(merged.toByteArray());
  }

  private int find(int leaseId) {
    for (int at = 0; at < packed.length; at = end(at)) {
      if (ByteBuffer.wrap(packed).getInt(at) == leaseId) {
        return at;
      }
    }
    return -1;
  }

  private int end(int at) {
    return at + HEADER + lengthOf(packed[at + PRESENT]);
  }

  private static int lengthOf(int mask) {
    int length = 0;
    for (Ha1Kind kind : KINDS) {
      length += (mask & kind.bit()) == 0 ? 0 : kind.hash().stateLength();
    }
    return length;
  }

  @Override
  public String toString() {
    return "LeaseStates[<redacted>]";
  }
}
