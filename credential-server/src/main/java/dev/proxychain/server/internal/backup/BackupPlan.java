package dev.proxychain.server.internal.backup;

import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.digest.DigestHash;
import java.util.Set;

/**
 * What goes into a backup file.
 *
 * @param hours the outage that each chain should last through
 * @param minLength for an account that is quiet, or whose use is unknown
 * @param digest the hashes to compute states for
 * @param firstFormat whether to leave out all that a proxy with one realm cannot read
 */
public record BackupPlan(
    int hours,
    int minLength,
    int validDays,
    Set<DigestHash> digest,
    boolean homeOnly,
    boolean firstFormat) {
  public static final int MAX_DAYS = 30;
  public static final BackupPlan DEFAULT =
      new BackupPlan(24, Issuer.DEFAULT_LENGTH, MAX_DAYS, Set.of(DigestHash.MD5), false, false);

  // An outage may fall on a busier day than the one observed.
  private static final int HEADROOM = 2;
  private static final int HOURS_PER_DAY = 24;

  int chainLength(int requestsPerDay) {
    long wanted = (long) HEADROOM * requestsPerDay * hours / HOURS_PER_DAY;
    return (int) Math.min(ChainTerms.MAX_LENGTH, Math.max(minLength, wanted));
  }
}
