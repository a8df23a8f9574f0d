package dev.proxychain;

import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.directory.DialPlan;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.verify.AgreedDigest;
import dev.proxychain.internal.verify.DigestChallenger;
import org.jspecify.annotations.Nullable;

/** Gives the proxy and the adapters access to what is private to this package. */
final class ProxyInternals extends Internals {
  @Override
  public Authenticator.Builder forProxy(Authenticator.Builder settings, DialPlan dialPlan) {
    settings.dialPlan = dialPlan;
    return settings;
  }

  @Override
  public CredentialSupply sourceOf(Authenticator authenticator) {
    return authenticator.source;
  }

  @Override
  public Realms realmsOf(Authenticator authenticator) {
    return authenticator.claims.realms();
  }

  @Override
  public Arrival inRealm(Arrival arrival, Realm realm) {
    return arrival.in(realm);
  }

  @Override
  public Verdict byAddress(
      Authenticator authenticator, DirectoryEntry.Trunk trunk, RequestView request, Arrival arrival)
      throws MalformedException {
    return Decision.byAddress(authenticator, trunk, request, arrival);
  }

  @Override
  public Verdict refuseMalformed(
      Authenticator server, RequestView request, Arrival arrival, Verdict.Rejection verdict) {
    return new VerdictReporter(server, request, arrival).refuse(verdict, RefusalReason.MALFORMED);
  }

  @Override
  public AuthenticationListener listenerOf(Authenticator authenticator) {
    return authenticator.listener;
  }

  @Override
  public @Nullable AgreedDigest agreedDigestOf(Authenticator server) {
    DigestChallenger offer = server.claims.digest();
    return offer == null
        ? null
        : new AgreedDigest(server.claims, offer, server.cache, server.clock);
  }

  @Override
  public Realms realmsOf(AuthenticatedUser user) {
    return user.realms;
  }

  @Override
  public CachedAccount accountOf(AuthenticatedUser user) {
    return user.account;
  }
}
