package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.fetch.Repository;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.table.RecentMap;
import java.net.URI;
import java.security.cert.CRLException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks the CRL distribution points of a validated path. */
final class RevocationCheck {
  /**
   * The CRLs on which a path's revocation status depends.
   *
   * @param until the second in which the first of its CAs' own CRLs runs out
   * @param administratorLists the policy administrator's CRLs that must be current at each use
   */
  record Clearance(long until, List<URI> administratorLists) {
    static final Clearance UNASKED = new Clearance(Long.MAX_VALUE, List.of());
  }

  private sealed interface Answer {}

  private record Listed(URI url, X509Certificate certificate, X509CRL list) implements Answer {}

  private record Unanswered(URI url, X509Certificate certificate, Throwable cause)
      implements Answer {}

  private record FetchedList(CompletableFuture<byte[]> bytes, long startMillis) {}

  // Many certificates name one CRL. Few are kept, since each can be megabytes long.
  private static final int MAX_SHARED_LISTS = 16;
  private static final long SHARE_MILLIS = 30_000;

  private final RecentMap<URI, FetchedList> recentLists = new RecentMap<>(MAX_SHARED_LISTS);
  private final Repository repository;
  private final @Nullable PolicyAdministrator administrator;
  private final Workers workers;
  private final Clock clock;

  RevocationCheck(
      Repository repository,
      @Nullable PolicyAdministrator administrator,
      Workers workers,
      Clock clock) {
    this.repository = repository;
    this.administrator = administrator;
    this.workers = workers;
    this.clock = clock;
  }

  CompletableFuture<Clearance> clear(List<X509Certificate> path) {
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (int n = 0; n < path.size() - 1; n++) {
      try {
        URI url = DistributionPoints.of(path.get(n));
        if (url != null) {
          answers.add(ask(url, path.get(n), path.get(n + 1)));
        }
      } catch (Refusal e) {
        return failedFuture(e);
      }
    }
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            all -> {
              try {
                return completedFuture(
                    judge(answers.stream().map(CompletableFuture::join).toList(), path.get(0)));
              } catch (Refusal e) {
                return failedFuture(e);
              }
            });
  }

  private Clearance judge(List<Answer> answers, X509Certificate leaf) throws Refusal {
    long until = Long.MAX_VALUE;
    Set<URI> administratorLists = new HashSet<>();
    List<X509CRL> covering = new ArrayList<>();
    for (Answer answer : answers) {
      if (answer instanceof Listed listed) {
        if (administrator != null && Revocations.isIndirect(listed.list())) {
          administratorLists.add(listed.url());
          covering.add(listed.list());
        } else {
          var own = new Revocations(List.of(listed.list()));
          until = Math.min(until, own.clear(List.of(listed.certificate()), clock.millis() / 1000));
        }
      }
    }
    for (Answer answer : answers) {
      // The administrator's CRL speaks for every CA, also for one that names a CRL of its own.
      if (answer instanceof Unanswered none
          && (none.certificate().equals(leaf)
              || covering.stream()
                  .noneMatch(
                      list -> DistributionPoints.inScope(list, none.url(), none.certificate())))) {
        throw noList(none.url(), none.cause());
      }
    }
    return new Clearance(until, List.copyOf(administratorLists));
  }

  static Refusal noList(URI url, Throwable cause) {
    return Refusal.of(Kind.CERTIFICATE_UNTRUSTED, "No CRL from " + url, cause);
  }

  private CompletableFuture<Answer> ask(
      URI url, X509Certificate certificate, X509Certificate issuer) {
    CompletableFuture<X509CRL> list =
        administrator == null
            ? issuersList(url, issuer)
            : administrator
                .crlAt(url)
                .thenApply(IndirectCrl::list)
                .exceptionallyCompose(
                    e ->
                        Causes.unwrap(e) instanceof IndirectCrl.Direct
                            ? issuersList(url, issuer)
                            : failedFuture(e));
    return list.handle(
        (found, error) -> {
          if (error != null) {
            return new Unanswered(url, certificate, error);
          }
          return DistributionPoints.inScope(found, url, certificate)
              ? new Listed(url, certificate, found)
              : new Unanswered(
                  url,
                  certificate,
                  new CRLException("it is a partial list, or one for other certificates"));
        });
  }

  private CompletableFuture<X509CRL> issuersList(URI url, X509Certificate issuer) {
    return fetch(url)
        .thenCompose(bytes -> workers.submit(() -> DistributionPoints.issuersOwn(bytes, issuer)));
  }

  private synchronized CompletableFuture<byte[]> fetch(URI url) {
    FetchedList list = recentLists.get(url);
    if (list == null
        || list.bytes().isCompletedExceptionally()
        || Math.abs(clock.millis() - list.startMillis()) >= SHARE_MILLIS) {
      list = new FetchedList(repository.revocationList(url), clock.millis());
      recentLists.put(url, list);
    }
    return list.bytes();
  }
}
