package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.digest.DigestHash;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of credential that a proxy uses.
 *
 * @param chain Proxychain version 2
 * @param version1 null if version 1 is off
 * @param digest empty if Digest is off
 */
public record Demand(boolean chain, @Nullable Version1Hash version1, Set<DigestHash> digest) {
  public static final Demand NONE = new Demand(false, null, Set.of());

  public Demand {
    digest = Set.copyOf(digest);
  }

  /** Returns what two authenticators on one source need between them. */
  public Demand and(Demand other) {
    if (version1 != null && other.version1 != null && version1 != other.version1) {
      throw new IllegalArgumentException("One source cannot serve version 1 with both hashes");
    }
    Set<DigestHash> both = new HashSet<>(digest);
    both.addAll(other.digest);
    return new Demand(chain || other.chain, version1 != null ? version1 : other.version1, both);
  }
}
