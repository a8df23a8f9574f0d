package dev.proxychain.internal.credential;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.sip.AccountIds;
import java.security.SecureRandom;
import java.time.Duration;

/** Turns an account's secrets into what one proxy may hold. Thread-safe. */
public final class Issuer {
  public static final int DEFAULT_LENGTH = 100;
  public static final Duration DEFAULT_LIFETIME = Duration.ofHours(24);

  private final String realm;
  private final SecureRandom random;

  /** Takes the name of the default realm. */
  public Issuer(String realm, SecureRandom random) {
    this.realm = realm;
    this.random = random;
  }

  /**
   * Answers a query. The caller has made sure that {@code proxy} is who asks, and that the query's
   * leases are that proxy's own.
   *
   * @param length of any chain issued
   * @param expiry of any version 2 chain issued, in Unix seconds; 0 means never
   */
  public Grant issue(AccountSecrets account, String proxy, Query query, int length, long expiry) {
    Query.Held held =
        query.held().revision() == account.revision() ? query.held() : Query.Held.NOTHING;
    Demand demand = query.demand();
    AccountKey key = account.key();
    boolean allowsDigest = !account.ha1().isEmpty();

    ChainCredential chain = null;
    if (key != null && demand.chain() && !held.chain()) {
      var terms = new ChainTerms(Bytes16.random(random), length, expiry);
      chain =
          new ChainKeys(key, AccountIds.nameOf(account.accountId()), realmOf(account))
              .issue(proxy, terms);
    }
    Version1Credential version1 = null;
    if (key != null && demand.version1() != null && !held.version1()) {
      Bytes16 nda = Bytes16.random(random);
      Bytes16 ndp = Bytes16.random(random);
      version1 =
          demand.version1().issue(key, proxy, nda, ndp, Math.max(Version1Hash.MIN_INDEX, length));
    }
    LeaseStates states =
        allowsDigest && !demand.digest().isEmpty() && !held.states()
            ? LeaseStates.compute(account.ha1(), query.leases(), demand.digest())
            : LeaseStates.EMPTY;
    return new Grant(
        account.accountId(),
        account.revision(),
        key != null,
        allowsDigest,
        account.profile(),
        chain,
        version1,
        states,
        Grant.Origin.ROAMING);
  }

  private String realmOf(AccountSecrets account) {
    return AccountIds.isInDefaultRealm(account.accountId())
        ? realm
        : AccountIds.realmOf(account.accountId());
  }
}
