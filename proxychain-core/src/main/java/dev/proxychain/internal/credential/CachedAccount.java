package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.chain1.Version1Chain;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Profile;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a proxy holds for one user, at one revision of the account. Thread-safe.
 *
 * <p>An unknown user is held too, as an account that allows nothing, and so is treated in every way
 * like a known user with a wrong secret.
 */
public final class CachedAccount {
  private static final int RECHECK_SECONDS = 60;
  // A chain runs low with a quarter of it left.
  private static final int LOW_WATER_DIVISOR = 4;

  private final String accountId;
  private final long revision;
  private final boolean allowsChain;
  private final boolean allowsDigest;

  private volatile boolean revoked;
  private volatile boolean home;
  private volatile boolean withheld;
  private volatile AccountExtras extras;
  private volatile byte[] states = LeaseStates.EMPTY.packed();

  // Guarded by this, as are writes to the two fields above.
  private @Nullable LiveChain chain;

  CachedAccount(Grant grant) {
    this.accountId = grant.accountId();
    this.revision = grant.revision();
    this.allowsChain = grant.allowsChain();
    this.allowsDigest = grant.allowsDigest();
    this.extras = AccountExtras.of(grant.profile());
  }

  /** Returns a trunk that its address authenticates. It allows no scheme, and is in no cache. */
  public static CachedAccount of(DirectoryEntry.Trunk trunk) {
    return new CachedAccount(
        new Grant(
            trunk.accountId(),
            trunk.revision(),
            false,
            false,
            trunk.profile(),
            null,
            null,
            LeaseStates.EMPTY,
            Grant.Origin.ROAMING));
  }

  public String accountId() {
    return accountId;
  }

  public long revision() {
    return revision;
  }

  public boolean exists() {
    return revision != Grant.NO_ACCOUNT;
  }

  /** Returns whether the name is an account's, even one that is disabled or not for this proxy. */
  public boolean isTaken() {
    return exists() || withheld;
  }

  public boolean allowsChain() {
    return allowsChain;
  }

  public boolean allowsDigest() {
    return allowsDigest;
  }

  public Profile profile() {
    return extras.profile();
  }

  /** Returns whether the account has changed, for a request that still holds this object. */
  public boolean isRevoked() {
    return revoked;
  }

  /** Returns whether an issuer has said that this is one of the proxy's home users. */
  public boolean isHome() {
    return home;
  }

  /** Returns whether it holds a backup file's chain, which the next live grant replaces. */
  public boolean isBorrowed() {
    return extras.borrowed();
  }

  /** Returns how many more requests its version 2 chains can authenticate. */
  public synchronized int remaining(long nowMillis) {
    LiveChain live = chain(nowMillis);
    LiveChain spare = extras.spare();
    return (live == null ? 0 : live.remaining()) + (spare == null ? 0 : spare.remaining());
  }

  void revoke() {
    revoked = true;
  }

  public LeaseStates states() {
    return LeaseStates.view(states);
  }

  public @Nullable Version1Chain version1() {
    return extras.version1();
  }

  /** Returns the live chain, which may be spent, or null if there is none that is unexpired. */
  public synchronized @Nullable LiveChain chain(long nowMillis) {
    while (chain != null && chain.terms().expiredAt(nowMillis / 1000)) {
      switchTo(extras.spare());
    }
    return chain;
  }

  /**
   * Returns the chain to challenge from. A spent chain gives way to its spare only now, so that it
   * accepts its late requests for as long as it can.
   */
  public synchronized @Nullable LiveChain chainToChallengeFrom(long nowMillis) {
    if (chain != null && chain.remaining() == 0 && extras.spare() != null) {
      switchTo(extras.spare());
    }
    return chain(nowMillis);
  }

  private void switchTo(@Nullable LiveChain next) {
    chain = next;
    extras = extras.withSpare(null);
  }

  /** Returns whether the chain has little left and no replacement stands ready. */
  synchronized boolean runsLow() {
    return chain != null
        && extras.spare() == null
        && chain.remaining() <= chain.terms().length() / LOW_WATER_DIVISOR;
  }

  /** Returns true at most once a minute. */
  synchronized boolean takeRecheck(long nowMillis) {
    int second = (int) (nowMillis / 1000);
    int last = extras.recheckSecond();
    if (last != 0 && Math.abs(second - last) < RECHECK_SECONDS) {
      return false;
    }
    extras = extras.withRecheck(second);
    return true;
  }

  /**
   * Returns what need not be fetched.
   *
   * @param horizonMillis a chain that expires before then does not count
   * @param early whether a chain that runs low does not count either
   */
  synchronized Query.Held held(
      Demand demand, List<Lease> leases, long horizonMillis, boolean early) {
    boolean hasChain = !isBorrowed() && hasChainUntil(horizonMillis) && !(early && runsLow());
    Version1Chain old = version1();
    return new Query.Held(
        revision,
        hasChain || !allowsChain || !demand.chain(),
        (old != null && !old.isSpent()) || !allowsChain || demand.version1() == null,
        !allowsDigest || coversAll(leases, demand));
  }

  private boolean hasChainUntil(long horizonMillis) {
    LiveChain newest = extras.spare() != null ? extras.spare() : chain;
    return newest != null
        && newest.remaining() > 0
        && !newest.terms().expiredAt(horizonMillis / 1000);
  }

  private boolean coversAll(List<Lease> leases, Demand demand) {
    for (Lease lease : leases) {
      for (DigestHash hash : demand.digest()) {
        if (!states().covers(lease, hash)) {
          return false;
        }
      }
    }
    return true;
  }

  synchronized ChainUse use(long nowMillis) {
    return chain == null ? ChainUse.NONE : chain.use(nowMillis);
  }

  /** Returns whether a backup file's grant of this same revision has anything that is needed. */
  public synchronized boolean gainsFrom(Grant grant, Lease lease, long nowMillis) {
    LeaseStates has = states().merge(LeaseStates.EMPTY, List.of(lease));
    return has.packed().length < grant.states().packed().length
        || (grant.chain() != null && needs(grant.chain(), nowMillis));
  }

  // A backup file offers the same chain every time, and a spent one must not start again.
  private boolean needs(ChainCredential offered, long horizonMillis) {
    LiveChain spare = extras.spare();
    boolean held =
        (chain != null && chain.terms().equals(offered.terms()))
            || (spare != null && spare.terms().equals(offered.terms()));
    return !held && (runsLow() || !hasChainUntil(horizonMillis));
  }

  /**
   * Adds what a grant of this same revision brings.
   *
   * @param horizonMillis a chain that expires before then gives way at once, since a spare would
   *     only take up memory until the user agent is challenged anyway
   */
  synchronized void add(
      Grant grant, List<Lease> leases, LongSupplier np, long nowMillis, long horizonMillis) {
    boolean live = grant.origin() != Grant.Origin.BACKUP;
    if (live) {
      home = grant.origin() == Grant.Origin.HOME;
      withheld = grant.origin() == Grant.Origin.WITHHELD;
    }
    if (live && isBorrowed()) {
      extras = extras.withBorrowed(false);
      switchTo(null);
    }
    if (grant.chain() != null && needs(grant.chain(), horizonMillis)) {
      var loaded = new LiveChain(grant.chain(), np.getAsLong());
      LiveChain inUse = chain(nowMillis);
      if (inUse == null || (live && inUse.terms().expiredAt(horizonMillis / 1000))) {
        switchTo(loaded);
      } else {
        extras = extras.withSpare(loaded);
      }
      extras = extras.withBorrowed(!live);
    }
    Version1Chain old = version1();
    // Version 1 has no np, so a credential loaded twice would accept recorded requests again.
    if (live && grant.version1() != null && (old == null || old.isSpent())) {
      extras = extras.withVersion1(new Version1Chain(grant.version1()));
    }
    states = states().merge(grant.states(), leases).packed();
  }

  /** Frees late marks that have run out, and the states of every lease but these. */
  synchronized void tidy(List<Lease> leases, long nowMillis) {
    if (chain != null) {
      chain.dropOldMarks(nowMillis);
    }
    byte[] kept = states().merge(LeaseStates.EMPTY, leases).packed();
    if (kept.length != states.length) {
      states = kept;
    }
  }
}
