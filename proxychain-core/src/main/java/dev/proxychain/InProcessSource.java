package dev.proxychain;

import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.credential.RecentAccounts;
import dev.proxychain.internal.credential.SecretsCache;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.sip.AccountIds;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Issues credentials from an application's own accounts, by the same steps as the server. */
final class InProcessSource implements InProcessCredentials, CredentialSupply {
  private static final int MAX_CHAINS = 200_000;

  private final String realm;
  private final AccountStores stores;
  private final SecretsCache secrets;
  private final Issuer issuer;
  private final CredentialCache cache;
  private final Clock clock;

  InProcessSource(InProcessCredentials.Builder settings) {
    var random = new SecureRandom();
    this.realm = settings.realm;
    this.clock = settings.clock;
    this.stores = new AccountStores(realm, settings.accounts, settings.timeout);
    this.secrets = new SecretsCache(stores::find, settings.refreshAfter, settings.keepFor, clock);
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
    return secrets
        .find(query.accountId())
        .thenApply(
            found ->
                found
                    .map(account -> issue(account, query))
                    .orElseGet(() -> Grant.noAccount(query.accountId())));
  }

  private Grant issue(AccountSecrets account, Query query) {
    return issuer.issue(
        account,
        proxyName(),
        query,
        query.use().nextLength(Issuer.DEFAULT_LENGTH),
        clock.instant().plus(Issuer.DEFAULT_LIFETIME).getEpochSecond());
  }

  @Override
  public void addRealm(String name, AccountStore accounts, String... domains) {
    stores.add(name, accounts, List.of(domains));
    forgetRealm(name);
  }

  @Override
  public void removeRealm(String name) {
    stores.remove(name);
    forgetRealm(name);
  }

  private void forgetRealm(String name) {
    secrets.invalidateRealm(name);
    cache.distrustFetches();
  }

  @Override
  public void invalidate(String realmName, String username) {
    String accountId =
        AccountIds.of(username, realmName.equals(realm) ? AccountIds.DEFAULT_REALM : realmName);
    secrets.invalidate(accountId);
    cache.revoke(accountId);
  }

  // Chains stay: each request compares its account's revision with its chain's.
  @Override
  public void invalidateAll() {
    secrets.invalidateAll();
    cache.distrustFetches();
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

  @Override
  public Directory directory() {
    return stores.directory;
  }
}
