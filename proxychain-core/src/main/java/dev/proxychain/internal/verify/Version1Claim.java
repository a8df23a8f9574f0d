package dev.proxychain.internal.verify;

import dev.proxychain.RefusalReason;
import dev.proxychain.Scheme;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.chain1.Version1Answer;
import dev.proxychain.internal.chain1.Version1Chain;
import dev.proxychain.internal.chain1.Version1Challenge;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.chain1.Version1Hello;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version 1 hello or answer. */
final class Version1Claim implements Claim {
  private final Version1Hash hash;
  private final String proxy;
  private final String requestUri;
  private final String accountId;
  private final @Nullable Bytes16 nap;
  private final @Nullable Version1Answer answer;

  Version1Claim(AuthHeader header, InboundRequest inbound, String proxy, Version1Hash hash)
      throws MalformedException {
    this.hash = hash;
    this.proxy = proxy;
    this.requestUri = RequestBinding.canonicalUri(inbound.request().requestUri());
    if (Version1Answer.isIn(header)) {
      this.answer = Version1Answer.parse(header);
      this.accountId = inbound.realm().idOf(answer.username());
      this.nap = answer.nap();
    } else {
      Version1Hello hello = Version1Hello.parse(header);
      this.answer = null;
      this.accountId = inbound.realm().idOf(hello.username());
      this.nap = hello.nap();
    }
  }

  @Override
  public Scheme scheme() {
    return hash.scheme();
  }

  @Override
  public String accountId() {
    return accountId;
  }

  @Override
  public Check check(CachedAccount account, long nowMillis) {
    if (!account.allowsChain()) {
      return Check.SCHEME_NOT_ALLOWED;
    }
    Version1Chain chain = account.version1();
    if (chain == null) {
      return Check.LACKING;
    }
    if (answer == null) {
      return challenge(chain);
    }
    return switch (chain.redeem(answer, requestUri)) {
      case ACCEPTED -> Check.PROVEN;
      case WRONG -> Check.WRONG;
      case NOT_CURRENT -> challenge(chain);
    };
  }

  private Check challenge(Version1Chain chain) {
    if (nap == null) {
      return new Check.Refused(RefusalReason.INDEX_NOT_CURRENT, "Index Not Current");
    }
    Version1Challenge challenge = chain.challenge(proxy, nap);
    return challenge == null ? Check.LACKING : new Check.Challenged(List.of(challenge.encode()));
  }
}
