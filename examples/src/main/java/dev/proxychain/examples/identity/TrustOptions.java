package dev.proxychain.examples.identity;

import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.runtime.file.FileErrors;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options that say which signers to trust, and how to fetch their certificates. */
final class TrustOptions {
  private static final Logger log = LoggerFactory.getLogger(TrustOptions.class);
  private static final int CRL_REFRESH_SECONDS = 30;
  // The proxy gives up on a filter after 10 s, and a chain and its CRL are fetched in turn.
  private static final int MAX_WAIT_MILLIS = 4500;

  @Option(
      names = "--identity-trust",
      paramLabel = "PEM",
      description = "Trust anchors for signers. Repeatable.")
  private List<Path> anchors = new ArrayList<>();

  @Option(
      names = "--identity-preload",
      paramLabel = "URL=PEM",
      description = "Use this chain instead of fetching the URL. Repeatable.")
  private List<String> preloaded = new ArrayList<>();

  @Option(
      names = "--identity-pin",
      paramLabel = "URL=PEM",
      description = "The same, with no need for an anchor. Repeatable.")
  private List<String> pinned = new ArrayList<>();

  @Option(
      names = "--identity-crl",
      paramLabel = "FILE",
      description = "A CRL, read again when it changes. Repeatable.")
  private List<Path> revocationLists = new ArrayList<>();

  @Option(
      names = "--identity-no-crl-fetch",
      description = "Ignore the CRL distribution points in certificates.")
  private boolean noCrlFetch;

  @Option(
      names = "--identity-min-response",
      paramLabel = "MILLIS",
      description = "Hold every verdict this long, to hide which certificates are cached.")
  private int minimumResponseMillis;

  @Option(
      names = "--identity-fetch-timeout",
      paramLabel = "MILLIS",
      description = "The limit on one fetch. Default: ${DEFAULT-VALUE}.")
  private int fetchTimeoutMillis = 3000;

  @Option(names = "--identity-fetch-http", description = "Fetch from http URLs too.")
  private boolean allowHttp;

  @Option(
      names = "--identity-fetch-from",
      paramLabel = "CIDR",
      description = "Fetch from this private network too. Repeatable.")
  private List<String> networks = new ArrayList<>();

  @Option(
      names = "--identity-fetch-ca",
      paramLabel = "PEM",
      description = "The CAs of the web servers. Default: the JVM's.")
  private List<Path> webAuthorities = new ArrayList<>();

  boolean isGiven() {
    return !List.<List<?>>of(anchors, preloaded, pinned, revocationLists).stream()
        .allMatch(List::isEmpty);
  }

  /** Builds the verifier, and keeps its trust up to date until the owner closes it. */
  IdentityVerifier start(
      IdentityVerifier.Builder settings, Consumer<AutoCloseable> owner, MeterRegistry metrics)
      throws IOException, GeneralSecurityException {
    if (anchors.isEmpty() && pinned.isEmpty()) {
      throw new IllegalArgumentException(
          "--identity-verify needs --identity-trust or --identity-pin");
    }
    List<WatchedFile> watched = revocationLists.stream().map(WatchedFile::new).toList();
    IdentityVerifier verifier = applyTo(settings).build();
    owner.accept(verifier);
    if (!watched.isEmpty()) {
      var thread = Executors.newSingleThreadScheduledExecutor(Workers.daemons("identity-crl"));
      owner.accept(thread::shutdownNow);
      var unused =
          thread.scheduleWithFixedDelay(
              () -> refresh(verifier, watched),
              CRL_REFRESH_SECONDS,
              CRL_REFRESH_SECONDS,
              TimeUnit.SECONDS);
    }
    return verifier;
  }

  private IdentityVerifier.Builder applyTo(IdentityVerifier.Builder verifier)
      throws IOException, GeneralSecurityException {
    if (Math.max(fetchTimeoutMillis, minimumResponseMillis) > MAX_WAIT_MILLIS) {
      throw new IllegalArgumentException(
          "--identity-fetch-timeout and --identity-min-response go up to " + MAX_WAIT_MILLIS);
    }
    var fetcher = TrustFiles.fetcher(allowHttp, networks, webAuthorities);
    verifier
        .trust(TrustFiles.certificates(anchors))
        .revocationLists(TrustFiles.revocationLists(revocationLists))
        .certificates(fetcher.timeout(Duration.ofMillis(fetchTimeoutMillis)).build())
        .minimumResponseTime(Duration.ofMillis(minimumResponseMillis));
    byUrl(preloaded).forEach(verifier::preload);
    byUrl(pinned).forEach((url, chain) -> verifier.pin(url, chain.get(0)));
    return noCrlFetch ? verifier.withoutFetchingRevocationLists() : verifier;
  }

  private static Map<URI, List<X509Certificate>> byUrl(List<String> pairs) throws IOException {
    Map<URI, List<X509Certificate>> chains = new HashMap<>();
    for (String pair : pairs) {
      int equals = pair.lastIndexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException("'" + pair + "' is not URL=PEM");
      }
      chains.put(
          URI.create(pair.substring(0, equals)),
          PemFiles.certificates(Path.of(pair.substring(equals + 1))));
    }
    return chains;
  }

  static void refresh(IdentityVerifier verifier, List<WatchedFile> files) {
    try {
      if (!files.stream().filter(WatchedFile::hasChanged).toList().isEmpty()) {
        verifier.replaceRevocationLists(
            TrustFiles.revocationLists(files.stream().map(WatchedFile::path).toList()));
        log.info("Read the changed CRLs");
      }
    } catch (IOException | RuntimeException e) {
      log.warn("The CRLs in use stay in use. {}", FileErrors.describe(e));
    }
  }
}
