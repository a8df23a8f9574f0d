package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.chain1.Version1Chain;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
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

  private final String username;
  private final long revision;
  private final boolean allowsChain;
  private final boolean allowsDigest;
  private final List<String> aliases;

  private volatile boolean revoked;
  private volatile @Nullable Version1Chain version1;
  private volatile byte[] states = LeaseStates.EMPTY.packed();

  // Guarded by this.
  private @Nullable LiveChain chain;
  private @Nullable LiveChain spare;
  private int lastRecheckSecond;

  CachedAccount(Grant grant) {
    this.username = grant.username();
    this.revision = grant.revision();
    this.allowsChain = grant.allowsChain();
    this.allowsDigest = grant.allowsDigest();
    this.aliases = grant.aliases();
  }

  public String username() {
    return username;
  }

  public long revision() {
    return revision;
  }

  public boolean exists() {
    return revision != Grant.NO_ACCOUNT;
  }

  public boolean allowsChain() {
    return allowsChain;
  }

  public boolean allowsDigest() {
    return allowsDigest;
  }

  public List<String> aliases() {
    return aliases;
  }

  /** Returns whether the account has changed, for a request that still holds this object. */
  public boolean isRevoked() {
    return revoked;
  }

  void revoke() {
    revoked = true;
  }

  public LeaseStates states() {
    return LeaseStates.view(states);
  }

  public @Nullable Version1Chain version1() {
    return version1;
  }

  /** Returns the live chain, which may be spent, or null if there is none that is unexpired. */
  public synchronized @Nullable LiveChain chain(long nowMillis) {
    while (chain != null && chain.terms().expiredAt(nowMillis / 1000)) {
      chain = spare;
      spare = null;
    }
    return chain;
  }

  /**
   * Returns the chain to challenge from. A spent chain gives way to its spare only now, so that it
   * accepts its late requests for as long as it can.
   */
  public synchronized @Nullable LiveChain chainToChallengeFrom(long nowMillis) {
    if (chain != null && chain.remaining() == 0 && spare != null) {
      chain = spare;
      spare = null;
    }
    return chain(nowMillis);
  }

  /** Returns whether the chain has little left and no replacement stands ready. */
  synchronized boolean runsLow() {
    return chain != null
        && spare == null
        && chain.remaining() <= chain.terms().length() / LOW_WATER_DIVISOR;
  }

  /** Returns true at most once a minute. */
  synchronized boolean takeRecheck(long nowMillis) {
    int second = (int) (nowMillis / 1000);
    if (lastRecheckSecond != 0 && Math.abs(second - lastRecheckSecond) < RECHECK_SECONDS) {
      return false;
    }
    lastRecheckSecond = second;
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
    LiveChain newest = spare != null ? spare : chain;
    boolean hasChain =
        newest != null
            && newest.remaining() > 0
            && !newest.terms().expiredAt(horizonMillis / 1000)
            && !(early && runsLow());
    Version1Chain old = version1;
    return new Query.Held(
        revision,
        hasChain || !allowsChain || !demand.chain(),
        (old != null && !old.isSpent()) || !allowsChain || demand.version1() == null,
        !allowsDigest || coversAll(leases, demand));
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

  /** Adds what a grant of this same revision brings. Nothing in use is replaced. */
  synchronized void add(Grant grant, List<Lease> leases, LongSupplier np, long nowMillis) {
    if (grant.chain() != null) {
      var loaded = new LiveChain(grant.chain(), np.getAsLong());
      if (chain(nowMillis) == null) {
        chain = loaded;
      } else {
        spare = loaded;
      }
    }
    Version1Chain old = version1;
    if (grant.version1() != null && (old == null || old.isSpent())) {
      version1 = new Version1Chain(grant.version1());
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
