package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.TrustListStatus;
import dev.proxychain.identity.TrustListStatus.Kind;
import dev.proxychain.identity.internal.fetch.Repository;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.ListStore.Copy;
import dev.proxychain.internal.log.Causes;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The STI-PA's CA list and CRLs, kept current in the background. */
final class PolicyAdministrator implements AutoCloseable {
  private static final Duration URL_INTERVAL = Duration.ofHours(1);
  private static final Duration FILE_INTERVAL = Duration.ofSeconds(5);
  // A URL that certificates no longer name must not raise alerts for ever.
  private static final Duration FORGET_STALE_AFTER = Duration.ofDays(7);
  private static final int MAX_CRLS = 64;
  private static final int MAX_SIGNER_WAIT_SECONDS = 30;

  private final Repository repository;
  private final Subscription.Context context;
  private final @Nullable Subscription<CaList> caList;
  private final Map<URI, Subscription<IndirectCrl>> crls = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Workers.daemons("identity-lists"));

  /** Reads the stored copies, and starts nothing yet. */
  PolicyAdministrator(
      TrustSettings settings, Repository repository, Clock clock, Runnable onChange) {
    this.repository = repository;
    // Not the verifier's pool, which calls can fill, and which may be an event loop.
    var workers = new Workers("identity-lists", timer);
    var signers = new ListSigners(settings.administrator, repository, workers, clock);
    var store = new ListStore(settings.listDirectory);
    this.context = new Subscription.Context(signers, store, workers, clock, onChange);
    this.caList = settings.caList == null ? null : subscribe(settings.caList, repository, context);
    for (Copy copy : store.read()) {
      if (copy.kind() == Kind.CA_LIST && caList != null && copy.source().equals(settings.caList)) {
        caList.restore(copy);
      } else if (copy.kind() == Kind.CRL && settings.fetchRevocationLists) {
        subscribeToCrl(copy.source()).restore(copy);
      }
    }
  }

  private static Subscription<CaList> subscribe(
      URI source, Repository repository, Subscription.Context context) {
    boolean isFile = "file".equalsIgnoreCase(source.getScheme());
    return new Subscription<>(
        Kind.CA_LIST,
        source,
        CaList::read,
        isFile
            ? file -> context.workers().submit(() -> Files.readAllBytes(Path.of(file)))
            : repository::administratorFile,
        isFile ? FILE_INTERVAL : URL_INTERVAL,
        context);
  }

  void start() {
    var unused = timer.scheduleWithFixedDelay(this::renewWhatIsDue, 0, 1, TimeUnit.SECONDS);
  }

  private void renewWhatIsDue() {
    var longAgo = context.clock().instant().minus(FORGET_STALE_AFTER);
    crls.values().removeIf(crl -> crl.status().expires().filter(longAgo::isAfter).isPresent());
    followed().forEach(Subscription::renewIfDue);
  }

  /** A URL that has never answered may be some CA's own, so it counts only while none has. */
  private Stream<Subscription<?>> followed() {
    boolean haveAny = crls.values().stream().anyMatch(crl -> crl.last() != null);
    return Stream.concat(
        Stream.ofNullable(caList),
        crls.values().stream().filter(crl -> haveAny ? crl.last() != null : crl.isMissing()));
  }

  CompletableFuture<Void> renewNow() {
    return CompletableFuture.allOf(
        followed().map(list -> list.renewNow()).toArray(CompletableFuture<?>[]::new));
  }

  List<TrustListStatus> status() {
    return followed().map(Subscription::status).toList();
  }

  @Nullable Subscription<CaList> caList() {
    return caList;
  }

  /** Returns the current CRL at a URL that a trusted CA has put in a certificate. */
  CompletableFuture<IndirectCrl> crlAt(URI url) {
    Subscription<IndirectCrl> known = crls.get(url);
    return (known != null ? known : subscribeToCrl(url)).await();
  }

  private Subscription<IndirectCrl> subscribeToCrl(URI url) {
    if (crls.size() >= MAX_CRLS) {
      crls.values().removeIf(crl -> crl.current() == null);
    }
    var added =
        new Subscription<>(
            Kind.CRL, url, IndirectCrl::read, repository::revocationList, URL_INTERVAL, context);
    return crls.size() >= MAX_CRLS ? added : crls.computeIfAbsent(url, unused -> added);
  }

  /**
   * Checks a path against the CRLs that it names, which must be current, and against the last copy
   * of every other one, since some certificates name none.
   */
  CompletableFuture<Void> clear(List<X509Certificate> path, List<URI> named) {
    CompletableFuture<Void> cleared = completedFuture(null);
    for (URI url : named) {
      CompletableFuture<IndirectCrl> crl =
          crlAt(url).exceptionallyCompose(e -> failedFuture(RevocationCheck.noList(url, e)));
      cleared = cleared.thenCompose(done -> crl).thenCompose(list -> unlisted(path, list));
    }
    for (var other : crls.entrySet()) {
      IndirectCrl list = other.getValue().last();
      if (list != null && !named.contains(other.getKey())) {
        cleared = cleared.thenCompose(done -> unlisted(path, list));
      }
    }
    return cleared;
  }

  private static CompletableFuture<Void> unlisted(List<X509Certificate> path, IndirectCrl crl) {
    try {
      Revocations.requireUnlisted(path, crl.list());
      return completedFuture(null);
    } catch (Refusal e) {
      return failedFuture(e);
    }
  }

  /** Checks the indirect ones among CRLs that the operator supplies. It may wait for a fetch. */
  void requireOwn(Collection<X509CRL> lists) {
    for (X509CRL list : lists) {
      if (Revocations.isIndirect(list)) {
        try {
          context
              .signers()
              .of(IndirectCrl.read(list.getEncoded()), List.of())
              .orTimeout(MAX_SIGNER_WAIT_SECONDS, TimeUnit.SECONDS)
              .join();
        } catch (GeneralSecurityException | CompletionException e) {
          throw new IllegalArgumentException(
              "The CRL of %s is refused: %s"
                  .formatted(list.getIssuerX500Principal(), Causes.describe(e)),
              e);
        }
      }
    }
  }

  void replace(Collection<X509Certificate> trusted) {
    context.signers().replace(trusted);
    Stream.concat(Stream.ofNullable(caList), crls.values().stream())
        .forEach(Subscription::verifyAgain);
    context.onChange().run();
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
