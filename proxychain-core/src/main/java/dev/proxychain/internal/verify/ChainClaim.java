package dev.proxychain.internal.verify;

import dev.proxychain.Scheme;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.Challenge;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version 2 hello or answer. */
final class ChainClaim implements Claim {
  private static final byte[] NO_BINDING = new byte[0];

  private final String proxy;
  private final Hello hello;
  private final String accountId;
  private final @Nullable Answer answer;
  private final byte[] binding;

  ChainClaim(AuthHeader header, InboundRequest inbound, String proxy) throws MalformedException {
    this.proxy = proxy;
    if (Answer.isIn(header)) {
      this.answer = Answer.parse(header);
      this.hello = answer.hello();
      this.binding = RequestBinding.of(inbound.request(), inbound.from(), inbound.to());
    } else {
      this.answer = null;
      this.hello = Hello.parse(header);
      this.binding = NO_BINDING;
    }
    this.accountId = inbound.realm().idOf(hello.username());
  }

  @Override
  public Scheme scheme() {
    return Scheme.PROXYCHAIN;
  }

  @Override
  public String accountId() {
    return accountId;
  }

  @Override
  public boolean fitsLiveChain(CachedAccount account, long nowMillis) {
    LiveChain chain = account.chain(nowMillis);
    return answer != null && chain != null && chain.hmacFits(answer, binding);
  }

  @Override
  public Check check(CachedAccount account, long nowMillis) {
    if (!account.allowsChain()) {
      return Check.SCHEME_NOT_ALLOWED;
    }
    LiveChain chain = account.chain(nowMillis);
    if (chain == null) {
      return Check.LACKING;
    }
    if (answer == null) {
      return challenge(account, chain, nowMillis);
    }
    return switch (chain.redeem(answer, binding, nowMillis)) {
      case ACCEPTED -> Check.PROVEN;
      case WRONG -> Check.WRONG;
      case NOT_CURRENT -> challenge(account, chain, nowMillis);
    };
  }

  // The knock comes first, even on a spent chain: a stranger must not cause a fetch.
  private Check challenge(CachedAccount account, LiveChain live, long nowMillis) {
    if (!hello.knockFits(live.helloKey())) {
      return Check.WRONG;
    }
    LiveChain chain = account.chainToChallengeFrom(nowMillis);
    Challenge challenge = chain == null ? null : chain.challenge(hello.realm(), proxy, hello.nap());
    return challenge == null ? Check.LACKING : new Check.Challenged(List.of(challenge.encode()));
  }
}
