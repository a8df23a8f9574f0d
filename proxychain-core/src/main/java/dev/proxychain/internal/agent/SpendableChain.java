package dev.proxychain.internal.agent;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.ChainCache;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain.Challenge;
import dev.proxychain.internal.chain.HashChain;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.chain.LiveChain;
import org.jspecify.annotations.Nullable;

/** A chain under one {@code np}, and the index that the user agent spends next. Thread-safe. */
public final class SpendableChain {
  private final ChainTerms terms;
  private final long np;
  private final Bytes16 sessionKey;
  private final ChainCache<Bytes16> values;
  private int next;

  SpendableChain(ChainKeys keys, Challenge first, Bytes16 sessionKey) {
    Bytes16 nda = first.terms().nda();
    this.terms = first.terms();
    this.np = first.np();
    this.sessionKey = sessionKey;
    this.values =
        new ChainCache<>(
            terms.length(),
            keys.root(first.proxy(), terms),
            (value, from, to) -> HashChain.walk(nda, value, from, to));
    this.next = first.index();
  }

  ChainTerms terms() {
    return terms;
  }

  Bytes16 sessionKey() {
    return sessionKey;
  }

  /** Answers a challenge at {@code index}, past any indexes that other requests have taken. */
  public synchronized Answer answer(int index, Hello hello, byte[] binding) {
    boolean nextFits = next >= 1 && next <= index && next > index - LiveChain.WINDOW;
    return spend(nextFits ? next : index, hello, binding);
  }

  /** Answers without a challenge, or returns null if no index is left. */
  synchronized @Nullable Answer preempt(Hello hello, byte[] binding) {
    return next >= 1 ? spend(next, hello, binding) : null;
  }

  private Answer spend(int index, Hello hello, byte[] binding) {
    next = index - 1;
    Bytes16 hmac = Answer.hmacFor(sessionKey, np, index, binding);
    return new Answer(hello, np, index, values.valueAt(index - 1), hmac);
  }
}
