package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.home.Home;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides what one proxy gets for one account. Thread-safe. */
final class Granter {
  // Each fetch that a longer chain saves is a database read, and a link costs one hash.
  private static final int GROWTH_UNDER_LOAD = 4;

  private final Issuer issuer;
  private final Clock clock;
  private final IssuingPolicy policy;
  private final LoadDetector load;

  Granter(Home home, IssuingPolicy policy, LoadDetector load) {
    this.issuer = new Issuer(home.realm(), new SecureRandom());
    this.clock = home.clock();
    this.policy = policy;
    this.load = load;
  }

  Grant grant(Peer peer, Query query, @Nullable StoredAccount account) {
    if (account == null || !peer.knowsRealmOf(account.accountId())) {
      return Grant.noAccount(query.accountId());
    }
    Grant grant =
        Optional.of(account)
            .filter(any -> peer.scope().hasAccount(account.accountId(), account.homeProxies()))
            .flatMap(StoredAccount::forIssuing)
            .map(
                secrets -> issuer.issue(secrets, peer.name(), query, length(query.use()), expiry()))
            .map(issued -> peer.isHomeOf(account) ? issued.atHome() : issued)
            .orElseGet(() -> Grant.withheld(query.accountId()));
    return peer.speaksFirstVersion() ? grant.forFirstProtocol() : grant;
  }

  private int length(ChainUse use) {
    int usual = policy.chainLength() * (load.isHigh() ? GROWTH_UNDER_LOAD : 1);
    return Math.min(use.nextLength(usual), policy.maxChainLength());
  }

  // Spread, so that the chains of one preload are not all replaced in the same second.
  private long expiry() {
    long lifetime = policy.chainLifetime().toSeconds();
    long early = ThreadLocalRandom.current().nextLong(lifetime / 4 + 1);
    return clock.instant().getEpochSecond() + lifetime - early;
  }
}
