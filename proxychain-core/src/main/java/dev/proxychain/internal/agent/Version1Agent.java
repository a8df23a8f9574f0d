package dev.proxychain.internal.agent;

import dev.proxychain.AccountKey;
import dev.proxychain.Scheme;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainCache;
import dev.proxychain.internal.chain1.Version1Answer;
import dev.proxychain.internal.chain1.Version1Challenge;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.chain1.Version1Hello;
import java.security.MessageDigest;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One account's side of version 1. Thread-safe. */
public final class Version1Agent {
  private record Cached(Version1Challenge first, ChainCache<byte[]> values) {
    boolean serves(Version1Challenge challenge) {
      return challenge.hash() == first.hash()
          && challenge.proxy().equals(first.proxy())
          && challenge.nda().equals(first.nda())
          && challenge.index() <= first.index();
    }
  }

  private final AccountKey key;
  private final String username;
  private final Set<Scheme> allowed;
  private @Nullable Cached cached;

  public Version1Agent(AccountKey key, String username, Set<Scheme> allowed) {
    this.key = key;
    this.username = username;
    this.allowed = allowed;
  }

  public Version1Hello hello(Bytes16 nap) {
    return new Version1Hello(username, nap);
  }

  public boolean verify(Version1Challenge challenge, Bytes16 nap) {
    return allowed.contains(challenge.hash().scheme())
        && MessageDigest.isEqual(
            challenge.hash().challengeHmac(sessionKey(challenge), nap, challenge.index()),
            challenge.hmac());
  }

  public Version1Answer answer(Version1Challenge challenge, String canonicalUri, Bytes16 nap) {
    int index = challenge.index();
    byte[] hmac = challenge.hash().answerHmac(sessionKey(challenge), username, canonicalUri, index);
    return new Version1Answer(username, challenge.proxy(), index, response(challenge), hmac, nap);
  }

  private synchronized byte[] response(Version1Challenge challenge) {
    if (cached == null || !cached.serves(challenge)) {
      Version1Hash hash = challenge.hash();
      byte[] root = hash.temporaryKey(key, challenge.nda(), challenge.proxy());
      cached =
          new Cached(
              challenge,
              new ChainCache<>(
                  challenge.index(), root, (value, from, to) -> hash.iterate(value, to - from)));
    }
    return cached.values().valueAt(challenge.index() - 1);
  }

  private byte[] sessionKey(Version1Challenge challenge) {
    return challenge.hash().temporaryKey(key, challenge.ndp(), challenge.proxy());
  }
}
