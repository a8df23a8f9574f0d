package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.identity.TrustListStatus;
import dev.proxychain.identity.internal.fetch.Repository;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.CredentialLoader.Loaded;
import java.security.Provider;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The signers that a verifier trusts, by the URLs of their certificates. */
public final class Signers implements AutoCloseable {
  private final @Nullable PolicyAdministrator administrator;
  private final Anchors anchors;
  private final CredentialCache credentials;
  private final Clock clock;
  private volatile Revocations revocations = new Revocations(List.of());

  public Signers(
      TrustSettings settings,
      Repository repository,
      List<Provider> providers,
      Workers workers,
      Clock clock) {
    this.clock = clock;
    this.administrator =
        settings.administrator.isEmpty()
            ? null
            : new PolicyAdministrator(settings, repository, clock, this::forgetFailures);
    this.anchors =
        new Anchors(
            settings,
            administrator == null ? null : administrator.caList(),
            providers,
            workers,
            clock);
    RevocationCheck revocation =
        settings.fetchRevocationLists
            ? new RevocationCheck(repository, administrator, workers, clock)
            : null;
    var loader = new CredentialLoader(settings, repository, anchors, revocation, workers, clock);
    this.credentials =
        new CredentialCache(
            loader::load,
            loaded -> loaded.pinned() || anchors.hold(loaded.credential().path()),
            settings.failureCacheTime,
            administrator != null,
            clock);
    replaceRevocationLists(settings.revocationLists);
    if (administrator != null) {
      administrator.start();
    }
  }

  /** Returns the credential, or fails with a {@link Refusal}. */
  public CompletableFuture<Credential> get(String url) {
    return credentials.get(url).thenCompose(this::askAdministrator);
  }

  private CompletableFuture<Credential> askAdministrator(Loaded loaded) {
    Credential signer = loaded.credential();
    return administrator == null
        ? completedFuture(signer)
        : administrator.clear(signer.path(), loaded.administratorLists()).thenApply(done -> signer);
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
    if (administrator != null) {
      administrator.requireOwn(lists);
    }
    revocations = new Revocations(lists);
  }

  public void replaceAnchors(Collection<X509Certificate> roots) {
    anchors.replace(roots);
    forgetFailures();
  }

  public void replaceAdministrator(Collection<X509Certificate> trusted) {
    if (administrator == null) {
      throw new IllegalStateException("This verifier was built with no policy administrator");
    }
    administrator.replace(trusted);
  }

  private void forgetFailures() {
    credentials.forgetFailures();
  }

  public CompletableFuture<Void> renewLists() {
    return administrator == null ? completedFuture(null) : administrator.renewNow();
  }

  public List<TrustListStatus> lists() {
    return administrator == null ? List.of() : administrator.status();
  }

  @Override
  public void close() {
    if (administrator != null) {
      administrator.close();
    }
  }
}
