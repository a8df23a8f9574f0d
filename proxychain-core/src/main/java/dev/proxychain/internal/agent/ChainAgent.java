package dev.proxychain.internal.agent;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain.Challenge;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.table.RecentMap;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** One account's version 2 chains, shared by all of its requests. Thread-safe. */
public final class ChainAgent {
  private static final int CLOCK_SKEW_SECONDS = 300;
  private static final int MAX_CHAINS = 16;

  private record ChainId(String proxy, ChainTerms terms, long np) {}

  private final String username;
  private final String realm;
  private final ChainKeys keys;
  private final Bytes16 helloKey;
  private final @Nullable Clock expiryClock;
  // Replaced chains stay for a while, so that a delayed challenge cannot reset anybody's index.
  private final RecentMap<ChainId, SpendableChain> chains = new RecentMap<>(MAX_CHAINS);
  private final RecentMap<String, SpendableChain> byNextHop = new RecentMap<>(MAX_CHAINS);
  private volatile boolean proven;

  /** Takes a null clock on a device that cannot tell whether a chain has expired. */
  public ChainAgent(AccountKey key, String username, String realm, @Nullable Clock expiryClock) {
    this.username = username;
    this.realm = realm;
    this.keys = new ChainKeys(key, username, realm);
    this.helloKey = keys.helloKey();
    this.expiryClock = expiryClock;
  }

  public Hello hello(Bytes16 nap) {
    return Hello.create(username, realm, helloKey, nap);
  }

  /** Returns an answer from the chain that this hop last challenged from, if that has one left. */
  public @Nullable Answer preempt(String nextHop, Hello hello, byte[] binding) {
    SpendableChain chain = byNextHop.touch(nextHop);
    return chain == null || hasExpired(chain.terms()) ? null : chain.preempt(hello, binding);
  }

  /** Returns the chain to answer from, or null if the challenge does not prove the network. */
  public synchronized @Nullable SpendableChain verify(
      String nextHop, Challenge challenge, Bytes16 nap) {
    var id = new ChainId(challenge.proxy(), challenge.terms(), challenge.np());
    SpendableChain chain = chains.touch(id);
    Bytes16 sessionKey =
        chain != null ? chain.sessionKey() : keys.sessionKey(challenge.proxy(), challenge.terms());
    if (!challenge.hmacFits(sessionKey, nap) || hasExpired(challenge.terms())) {
      return null;
    }
    if (chain == null) {
      chain = new SpendableChain(keys, challenge, sessionKey);
      chains.put(id, chain);
    }
    byNextHop.put(nextHop, chain);
    proven = true;
    return chain;
  }

  /** Returns whether any challenge has proved the network. */
  public boolean hasProvenNetwork() {
    return proven;
  }

  private boolean hasExpired(ChainTerms terms) {
    return expiryClock != null && terms.expiredAt(expiryClock.millis() / 1000 - CLOCK_SKEW_SECONDS);
  }
}
