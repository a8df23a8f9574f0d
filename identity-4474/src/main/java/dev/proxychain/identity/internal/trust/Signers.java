package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.CertificateFetcher;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import java.security.Provider;
import java.security.cert.X509CRL;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The signers that a verifier trusts, by the URLs of their certificates. */
public final class Signers {
  private final CredentialCache credentials;
  private final Clock clock;
  private volatile Revocations revocations;

  public Signers(TrustSettings settings, List<Provider> providers, Workers workers, Clock clock) {
    var validator = new ChainValidator(settings.anchors, providers, settings.allowWeakKeys);
    var source = settings.source != null ? settings.source : CertificateFetcher.builder().build();
    var loader =
        new CredentialLoader(
            source, settings.known, validator, settings.fetchRevocationLists, workers, clock);
    this.credentials =
        new CredentialCache(loader::load, settings.cacheTime, settings.failureCacheTime, clock);
    this.revocations = new Revocations(settings.revocationLists);
    this.clock = clock;
  }

  /** Returns the credential, or fails with a {@link Refusal}. */
  public CompletableFuture<Credential> get(String url) {
    return credentials.get(url);
  }

  /** Checks what can change while a credential is cached: its dates, and the CRLs. */
  public void requireUsable(Credential signer, long signedAt) throws Refusal {
    signer.requireUsable(signedAt, clock.millis() / 1000, revocations);
  }

  /** Notes that this URL's credential has verified a new request. */
  public void keep(String url) {
    credentials.keep(url);
  }

  public void replaceRevocationLists(Collection<X509CRL> lists) {
    revocations = new Revocations(lists);
  }
}
