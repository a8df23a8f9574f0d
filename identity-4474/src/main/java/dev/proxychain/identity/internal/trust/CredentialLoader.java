package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.CertificateSource;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.table.RecentMap;
import java.net.URI;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Turns a URL into a credential: fetches the chain, validates it, and asks its CRLs. */
public final class CredentialLoader {
  /** A chain that the operator has supplied. */
  public record Known(List<X509Certificate> chain, boolean pinned) {}

  /**
   * A credential that was good when it was loaded.
   *
   * @param until the second in which the first of its fetched CRLs runs out
   */
  public record Loaded(Credential credential, long until) {}

  private record FetchedList(CompletableFuture<byte[]> bytes, long startMillis) {}

  // Many certificates name one CRL. Few are kept, since each can be megabytes long.
  private static final int MAX_SHARED_LISTS = 16;
  private static final long SHARE_MILLIS = 30_000;

  private final RecentMap<URI, FetchedList> recentLists = new RecentMap<>(MAX_SHARED_LISTS);
  private final CertificateSource source;
  private final Map<String, Known> known;
  private final ChainValidator validator;
  private final boolean fetchRevocationLists;
  private final Workers workers;
  private final Clock clock;

  public CredentialLoader(
      CertificateSource source,
      Map<String, Known> known,
      ChainValidator validator,
      boolean fetchRevocationLists,
      Workers workers,
      Clock clock) {
    this.source = source;
    this.known = Map.copyOf(known);
    this.validator = validator;
    this.fetchRevocationLists = fetchRevocationLists;
    this.workers = workers;
    this.clock = clock;
  }

  public CompletableFuture<Loaded> load(String url) {
    Known given = known.get(url);
    return (given != null ? completedFuture(given) : fetch(url))
        .thenCompose(
            found ->
                workers.submit(
                    () -> validator.validate(found.chain(), found.pinned(), clock.instant())))
        .thenCompose(this::askDistributionPoints);
  }

  private CompletableFuture<Known> fetch(String url) {
    return completedFuture(url)
        .thenCompose(text -> source.certificates(URI.create(text)))
        .thenCompose(bytes -> workers.submit(() -> new Known(X509Codec.certificates(bytes), false)))
        .exceptionallyCompose(
            e -> failedFuture(Refusal.of(Kind.CERTIFICATE_UNAVAILABLE, "Cannot get " + url, e)));
  }

  private CompletableFuture<Loaded> askDistributionPoints(Credential credential) {
    CompletableFuture<Long> until = completedFuture(Long.MAX_VALUE);
    List<X509Certificate> path = credential.path();
    for (int n = 0; fetchRevocationLists && n < path.size() - 1; n++) {
      URI url;
      try {
        url = DistributionPoints.of(path.get(n));
      } catch (Refusal e) {
        return failedFuture(e);
      }
      if (url != null) {
        until = until.thenCombine(ask(url, path.get(n), path.get(n + 1)), Math::min);
      }
    }
    return until.thenApply(second -> new Loaded(credential, second));
  }

  private synchronized CompletableFuture<byte[]> revocationList(URI url) {
    FetchedList list = recentLists.get(url);
    if (list == null
        || list.bytes().isCompletedExceptionally()
        || Math.abs(clock.millis() - list.startMillis()) >= SHARE_MILLIS) {
      list = new FetchedList(source.revocationList(url), clock.millis());
      recentLists.put(url, list);
    }
    return list.bytes();
  }

  private CompletableFuture<Long> ask(
      URI url, X509Certificate certificate, X509Certificate issuer) {
    return revocationList(url)
        .thenCompose(
            bytes ->
                workers.submit(
                    () -> {
                      X509CRL list = DistributionPoints.genuine(bytes, url, certificate, issuer);
                      return new Revocations(List.of(list))
                          .clear(List.of(certificate), clock.millis() / 1000);
                    }))
        .exceptionallyCompose(
            e -> failedFuture(Refusal.of(Kind.CERTIFICATE_UNTRUSTED, "No CRL from " + url, e)));
  }
}
