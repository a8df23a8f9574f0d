package dev.proxychain.benchmarks.auth;

import static dev.proxychain.benchmarks.ParsedRequest.REALM;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.credential.RecentAccounts;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Profile;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The real issuer and a proxy's real cache, with no network between them. Thread-safe. */
final class LocalIssuer implements CredentialSupply {
  static final String PASSWORD = "benchmark";

  private static final int CAPACITY = 1_000_000;

  private final Map<String, AccountSecrets> accounts = new ConcurrentHashMap<>();
  private final AtomicInteger lastNumber = new AtomicInteger();
  private final long expiry = Instant.now().plus(Issuer.DEFAULT_LIFETIME).getEpochSecond();
  private final Issuer issuer;
  private final CredentialCache cache;

  LocalIssuer(CredentialCache.Mode fetching) {
    var random = new SecureRandom();
    this.issuer = new Issuer(REALM, random);
    this.cache =
        new CredentialCache(
            this::fetch, new RecentAccounts(CAPACITY), fetching, Clock.systemUTC(), random);
    cache.useLeases(Leases.only(Lease.draw(1, expiry, random)));
  }

  /** Returns the name of a new account, which has only the HA1 that the phone will use. */
  String addUser() {
    String name = "+" + (12_155_000_000L + lastNumber.incrementAndGet());
    Ha1Set ha1 = Ha1Set.EMPTY.with(Ha1Kind.MD5, DigestHash.MD5.ha1(name, REALM, PASSWORD));
    AccountKey key = AccountKey.fromPassword(name, REALM, PASSWORD);
    accounts.put(name, new AccountSecrets(name, 1, key, ha1, Profile.PLAIN));
    return name;
  }

  private CompletableFuture<Grant> fetch(Query query) {
    AccountSecrets account = Objects.requireNonNull(accounts.get(query.accountId()));
    return CompletableFuture.completedFuture(
        issuer.issue(account, proxyName(), query, Issuer.DEFAULT_LENGTH, expiry));
  }

  @Override
  public CredentialCache cache() {
    return cache;
  }

  @Override
  public String realm() {
    return REALM;
  }

  @Override
  public String proxyName() {
    return "edge";
  }
}
