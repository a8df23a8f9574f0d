package dev.proxychain.examples.identity;

import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.proxy.identity.VerifyingFilter;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options of {@code run} that make it verify. */
final class VerifyingOptions {
  private static final Logger log = LoggerFactory.getLogger(VerifyingOptions.class);
  private static final int CRL_REFRESH_SECONDS = 30;
  // The proxy gives up on a filter after 10 s, and a chain and its CRL are fetched in turn.
  private static final int MAX_WAIT_MILLIS = 4500;

  @Option(
      names = "--identity-verify",
      paramLabel = "MODE",
      description =
          "Verify other domains' requests. require: reject all but the verified; reject: only bad"
              + " signatures; verstat: pass all on, marked.")
  private @Nullable String mode;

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
      names = "--identity-accept",
      paramLabel = "ALG",
      split = ",",
      converter = AlgorithmName.class,
      description = "Accept only these algorithms. Default: all.")
  private List<IdentityAlgorithm> algorithms = new ArrayList<>();

  @Option(
      names = "--identity-allow",
      paramLabel = "DOMAIN",
      split = ",",
      description = "Pass only verified callers of these domains, or of spc:CODE.")
  private List<String> allowed = new ArrayList<>();

  @Option(
      names = "--identity-deny",
      paramLabel = "DOMAIN",
      split = ",",
      description = "Reject verified callers of these domains, or of spc:CODE.")
  private List<String> denied = new ArrayList<>();

  @Option(
      names = "--identity-prefer-pai",
      description = "Match a PASSporT with a trusted peer's P-Asserted-Identity.")
  private boolean preferAssertedIdentity;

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

  /** Returns null if the proxy is not to verify. */
  @Nullable VerifyingFilter start(
      IdentityOptions shared, Consumer<AutoCloseable> owner, MeterRegistry metrics)
      throws IOException, GeneralSecurityException {
    if (mode == null) {
      // Otherwise a list would seem to be in force while nothing is verified.
      if (!List.<List<?>>of(
              anchors, preloaded, pinned, revocationLists, algorithms, allowed, denied)
          .stream()
          .allMatch(List::isEmpty)) {
        throw new IllegalArgumentException("The options for verifying need --identity-verify MODE");
      }
      return null;
    }
    IdentityPolicy policy = policy(mode);
    if (anchors.isEmpty() && pinned.isEmpty()) {
      throw new IllegalArgumentException(
          "--identity-verify needs --identity-trust or --identity-pin");
    }
    List<WatchedFile> watched = revocationLists.stream().map(WatchedFile::new).toList();
    IdentityVerifier verifier = verifier(shared).build();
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
    return new VerifyingFilter(verifier, policy, metrics);
  }

  private IdentityPolicy policy(String name) {
    IdentityPolicy policy =
        switch (name) {
          case "require" -> IdentityPolicy.require();
          case "reject" -> IdentityPolicy.rejectInvalid();
          case "verstat" -> IdentityPolicy.markOnly();
          default ->
              throw new IllegalArgumentException(
                  "--identity-verify takes require, reject or verstat");
        };
    return (allowed.isEmpty() ? policy : policy.allowOnly(allowed)).deny(denied);
  }

  private IdentityVerifier.Builder verifier(IdentityOptions shared)
      throws IOException, GeneralSecurityException {
    if (Math.max(fetchTimeoutMillis, minimumResponseMillis) > MAX_WAIT_MILLIS) {
      throw new IllegalArgumentException(
          "--identity-fetch-timeout and --identity-min-response go up to " + MAX_WAIT_MILLIS);
    }
    var fetcher = TrustFiles.fetcher(allowHttp, networks, webAuthorities);
    var verifier =
        IdentityVerifier.builder()
            .trust(TrustFiles.certificates(anchors))
            .revocationLists(TrustFiles.revocationLists(revocationLists))
            .certificates(fetcher.timeout(Duration.ofMillis(fetchTimeoutMillis)).build())
            .minimumResponseTime(Duration.ofMillis(minimumResponseMillis))
            .providers(shared.providers());
    byUrl(preloaded).forEach(verifier::preload);
    byUrl(pinned).forEach((url, chain) -> verifier.pin(url, chain.get(0)));
    if (!algorithms.isEmpty()) {
      verifier.algorithms(algorithms);
    }
    if (noCrlFetch) {
      verifier.withoutFetchingRevocationLists();
    }
    if (preferAssertedIdentity) {
      verifier.preferAssertedIdentity();
    }
    return shared.allowsWeakKeys() ? verifier.allowWeakKeys() : verifier;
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
