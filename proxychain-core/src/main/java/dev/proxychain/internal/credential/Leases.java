package dev.proxychain.internal.credential;

import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Lease;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's leases at one moment.
 *
 * @param current the one that new challenges use
 * @param wanted those whose states every fetch asks for: the current one and, ahead of a rotation,
 *     the next
 * @param retained others whose nonces and states still count, such as the last one
 */
public record Leases(@Nullable Lease current, List<Lease> wanted, List<Lease> retained) {
  public static final Leases NONE = new Leases(null, List.of(), List.of());

  public Leases {
    wanted = List.copyOf(wanted);
    retained = List.copyOf(retained);
  }

  public static Leases only(Lease lease) {
    return new Leases(lease, List.of(lease), List.of());
  }

  public List<Lease> all() {
    return retained.isEmpty() ? wanted : Stream.concat(wanted.stream(), retained.stream()).toList();
  }

  /** Returns the unexpired lease whose prefix starts the nonce, or null. */
  public @Nullable Lease of(String nonce, DigestHash hash, long epochSecond) {
    Lease lease = among(wanted, nonce, hash, epochSecond);
    return lease != null ? lease : among(retained, nonce, hash, epochSecond);
  }

  private static @Nullable Lease among(
      List<Lease> leases, String nonce, DigestHash hash, long epochSecond) {
    for (Lease lease : leases) {
      if (lease.starts(nonce, hash) && !lease.expiredAt(epochSecond)) {
        return lease;
      }
    }
    return null;
  }
}
