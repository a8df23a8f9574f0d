package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.fetch.Download;
import dev.proxychain.identity.internal.fetch.Repository;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.RevocationCheck.Clearance;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a URL into a credential: fetches the chain, validates it, and asks its CRLs. */
public final class CredentialLoader {
  /** A chain that the operator has supplied. */
  public record Known(List<X509Certificate> chain, boolean pinned) {}

  /**
   * A credential that was good when it was loaded.
   *
   * @param lifetime how long it may be cached
   * @param administratorLists the CRLs that must be current whenever it is used
   */
  record Loaded(
      Credential credential, boolean pinned, Duration lifetime, List<URI> administratorLists) {}

  private record Served(Known found, Duration maxAge) {}

  private static final Duration MAX_AGE = Duration.ofDays(7);
  // A CA's own CRL is asked only when the certificate is loaded.
  private static final Duration OWN_CRL_INTERVAL = Duration.ofHours(1);

  private final Function<URI, CompletableFuture<Download>> chains;
  private final Map<String, Known> known;
  private final boolean shaken;
  private final Duration cacheTime;
  private final Anchors anchors;
  private final @Nullable RevocationCheck revocation;
  private final Workers workers;
  private final Clock clock;

  CredentialLoader(
      TrustSettings settings,
      Repository repository,
      Anchors anchors,
      @Nullable RevocationCheck revocation,
      Workers workers,
      Clock clock) {
    this.shaken = !settings.administrator.isEmpty();
    this.chains = shaken ? repository::shakenChain : repository::chain;
    this.known = Map.copyOf(settings.known);
    this.cacheTime = settings.cacheTime();
    this.anchors = anchors;
    this.revocation = revocation;
    this.workers = workers;
    this.clock = clock;
  }

  CompletableFuture<Loaded> load(String url) {
    Known given = known.get(url);
    return (given != null ? completedFuture(new Served(given, Duration.ZERO)) : fetch(url))
        .thenCompose(
            served ->
                anchors.validate(served.found()).thenCompose(signer -> clear(signer, served)));
  }

  private CompletableFuture<Served> fetch(String url) {
    return completedFuture(url)
        .thenCompose(text -> chains.apply(URI.create(text)))
        .thenCompose(
            answer ->
                workers.submit(
                    () ->
                        new Served(
                            new Known(X509Codec.certificates(answer.content()), false),
                            answer.maxAge())))
        .exceptionallyCompose(
            e -> failedFuture(Refusal.of(Kind.CERTIFICATE_UNAVAILABLE, "Cannot get " + url, e)));
  }

  private CompletableFuture<Loaded> clear(Credential signer, Served served) {
    return (revocation == null
            ? completedFuture(Clearance.UNASKED)
            : revocation.clear(signer.path()))
        .thenApply(
            cleared ->
                new Loaded(
                    signer,
                    served.found().pinned(),
                    lifetime(signer, served.maxAge(), cleared.until()),
                    cleared.administratorLists()));
  }

  private Duration lifetime(Credential signer, Duration maxAge, long crlUntil) {
    Duration now = Duration.ofMillis(clock.millis());
    Duration crlLeft = Duration.ofSeconds(crlUntil).minus(now);
    if (!shaken) {
      return shortest(cacheTime, crlLeft);
    }
    // Once the certificate has expired, the URL may serve its successor.
    Duration certificateLeft = Duration.ofSeconds(Validity.of(signer.path()).last() + 1).minus(now);
    Duration asked = Collections.max(List.of(cacheTime, shortest(maxAge, MAX_AGE)));
    return crlUntil == Long.MAX_VALUE
        ? shortest(asked, certificateLeft)
        : shortest(asked, certificateLeft, crlLeft, OWN_CRL_INTERVAL);
  }

  private static Duration shortest(Duration... times) {
    return Collections.min(List.of(times));
  }
}
