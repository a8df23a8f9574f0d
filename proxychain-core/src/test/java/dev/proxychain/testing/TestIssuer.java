package dev.proxychain.testing;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.credential.RecentAccounts;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Profile;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The real issuer and cache with no network between them, for realm example.com and proxy "east". A
 * test can count its fetches, hold them back, or make them fail.
 */
public final class TestIssuer implements CredentialSupply {
  public static final String REALM = "example.com";
  public static final String PROXY = "east";

  private final Clock clock;
  private final Issuer issuer;
  private final CredentialCache cache;
  private final Map<String, AccountSecrets> accounts = new HashMap<>();
  private final List<Runnable> heldReplies = new ArrayList<>();
  private final List<Query> queries = new ArrayList<>();
  private long revision;
  private int chainLength = Issuer.DEFAULT_LENGTH;
  private boolean holding;
  private boolean down;

  public TestIssuer() {
    this(CredentialCache.Mode.ON_DEMAND, Clock.systemUTC());
  }

  public TestIssuer(CredentialCache.Mode mode, Clock clock) {
    var random = new SecureRandom();
    this.clock = clock;
    this.issuer = new Issuer(REALM, random);
    this.cache = new CredentialCache(this::fetch, new RecentAccounts(10_000), mode, clock, random);
    long expiry = clock.instant().plus(Issuer.DEFAULT_LIFETIME).getEpochSecond();
    cache.useLeases(Leases.only(Lease.draw(1, expiry, random)));
  }

  /** Adds or changes an account that allows every scheme. It revokes nothing. */
  public synchronized TestIssuer user(String username, String password, String... aliases) {
    AccountKey key = AccountKey.fromPassword(username, REALM, password);
    Ha1Set ha1 = Ha1Set.fromPassword(username, REALM, password);
    return account(
        new AccountSecrets(username, ++revision, key, ha1, Profile.withAliases(List.of(aliases))));
  }

  public synchronized TestIssuer account(AccountSecrets account) {
    accounts.put(account.accountId(), account);
    return this;
  }

  public synchronized void remove(String username) {
    accounts.remove(username);
  }

  /** Sets the usual length; chains that are spent fast still grow. */
  public synchronized TestIssuer chainLength(int length) {
    chainLength = length;
    return this;
  }

  public synchronized void down(boolean down) {
    this.down = down;
  }

  /** Keeps replies back until {@link #release}. Each is made when its query arrives. */
  public synchronized void hold() {
    holding = true;
  }

  public void release() {
    List<Runnable> replies;
    synchronized (this) {
      holding = false;
      replies = List.copyOf(heldReplies);
      heldReplies.clear();
    }
    replies.forEach(Runnable::run);
  }

  public synchronized int fetches() {
    return queries.size();
  }

  public synchronized List<Query> queries() {
    return List.copyOf(queries);
  }

  private synchronized CompletableFuture<Grant> fetch(Query query) {
    queries.add(query);
    if (down) {
      return CompletableFuture.failedFuture(new IOException("the issuer is down"));
    }
    Grant grant = grant(query);
    if (!holding) {
      return CompletableFuture.completedFuture(grant);
    }
    var reply = new CompletableFuture<Grant>();
    heldReplies.add(() -> reply.complete(grant));
    return reply;
  }

  /** Answers a query without counting it. */
  public synchronized Grant grant(Query query) {
    AccountSecrets account = accounts.get(query.accountId());
    long expiry = clock.instant().plus(Issuer.DEFAULT_LIFETIME).getEpochSecond();
    return account == null
        ? Grant.noAccount(query.accountId())
        : issuer.issue(account, PROXY, query, query.use().nextLength(chainLength), expiry);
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
    return PROXY;
  }
}
