package dev.proxychain;

import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.credential.RecentAccounts;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.sip.Realm;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Issues credentials from an application's own accounts, by the same steps as the server. */
final class InProcessSource implements CredentialSupply {
  private static final int MAX_CHAINS = 200_000;
  private static final int TIMEOUT_SECONDS = 5;

  private final String realm;
  private final AccountStore accounts;
  private final Issuer issuer;
  private final CredentialCache cache;
  private final Clock clock = Clock.systemUTC();

  InProcessSource(String realm, AccountStore accounts) {
    var random = new SecureRandom();
    this.realm = Realm.requireName(realm, "realm");
    this.accounts = accounts;
    this.issuer = new Issuer(realm, random);
    this.cache =
        new CredentialCache(
            this::fetch,
            new RecentAccounts(MAX_CHAINS),
            CredentialCache.Mode.EVERY_REQUEST,
            clock,
            random);
    // No Digest state outlives its request, so the lease has no reason to end.
    cache.useLeases(Leases.only(Lease.draw(1, Long.MAX_VALUE, random)));
  }

  private CompletableFuture<Grant> fetch(Query query) {
    return accounts
        .find(query.accountId())
        .thenApply(
            found ->
                found
                    .map(account -> issue(account, query))
                    .orElseGet(() -> Grant.noAccount(query.accountId())))
        .toCompletableFuture()
        .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }

  private Grant issue(Account account, Query query) {
    return issuer.issue(
        account.secrets(query.accountId(), realm),
        proxyName(),
        query,
        query.use().nextLength(Issuer.DEFAULT_LENGTH),
        clock.instant().plus(Issuer.DEFAULT_LIFETIME).getEpochSecond());
  }

  @Override
  public String realm() {
    return realm;
  }

  @Override
  public String proxyName() {
    return realm;
  }

  @Override
  public CredentialCache cache() {
    return cache;
  }
}
