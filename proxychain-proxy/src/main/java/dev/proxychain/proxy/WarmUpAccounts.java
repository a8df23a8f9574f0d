package dev.proxychain.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.client.internal.cache.TieredAccounts;
import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Profile;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;

/** The imaginary users of the {@link WarmUp}, in the cache that real ones are in. */
final class WarmUpAccounts implements CredentialSupply {
  static final String REALM = "warm-up.invalid";
  static final String PASSWORD = "imaginary";

  private final SecureRandom random = new SecureRandom();
  private final Issuer issuer = new Issuer(REALM, random);
  private final CredentialCache cache =
      new CredentialCache(
          this::fetch,
          new TieredAccounts(1),
          CredentialCache.Mode.PREFETCH,
          Clock.systemUTC(),
          random);

  WarmUpAccounts() {
    cache.useLeases(Leases.only(Lease.draw(1, Long.MAX_VALUE, random)));
  }

  private CompletableFuture<Grant> fetch(Query query) {
    String name = query.accountId();
    var account =
        new AccountSecrets(
            name, 1, null, Ha1Set.fromPassword(name, REALM, PASSWORD), Profile.PLAIN);
    return completedFuture(
        issuer.issue(account, proxyName(), query, Issuer.DEFAULT_LENGTH, 0).atHome());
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
    return REALM;
  }
}
