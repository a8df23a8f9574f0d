package dev.proxychain.examples.identity;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.TrustListStatus;
import dev.proxychain.runtime.Failure;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which signers to trust, and how to fetch their certificates. */
final class TrustOptions {
  // The proxy gives up on a filter after 10 s, and a chain and its CRL are fetched in turn.
  private static final int MAX_WAIT_MILLIS = 4500;

  @Option(
      names = "--identity-trust",
      paramLabel = "PEM",
      description = "Trust anchors for signers, read again when they change. Repeatable.")
  private List<Path> anchors = new ArrayList<>();

  @Option(
      names = "--identity-pa-trust",
      paramLabel = "PEM",
      description = "The STI-PA's root: follow its CRL, and verify by SHAKEN's rules. Repeatable.")
  private List<Path> administrator = new ArrayList<>();

  @Option(
      names = "--identity-ca-list",
      paramLabel = "URL|FILE",
      description = "Trust the roots in the STI-PA's signed CA list.")
  private @Nullable String caList;

  @Option(
      names = "--identity-lists-dir",
      paramLabel = "DIR",
      description =
          "Where the last good CA list and CRL are kept. Default: the name of --identity-pa-trust"
              + " with .lists added.")
  private @Nullable Path listDirectory;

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
    return caList != null
        || listDirectory != null
        || !Stream.<List<?>>of(anchors, administrator, preloaded, pinned, revocationLists)
            .allMatch(List::isEmpty);
  }

  boolean hasAdministrator() {
    return !administrator.isEmpty();
  }

  /** Builds the verifier, and keeps its trust up to date. */
  IdentityVerifier start(IdentityVerifier.Builder settings, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    if (anchors.isEmpty() && pinned.isEmpty() && caList == null) {
      throw new IllegalArgumentException(
          "--identity-verify needs --identity-trust, --identity-ca-list or --identity-pin");
    }
    IdentityMaintenance.Watch anchorFiles = maintenance.watch("trust anchors", anchors);
    IdentityMaintenance.Watch administratorFiles =
        maintenance.watch("STI-PA certificates", administrator);
    IdentityMaintenance.Watch crlFiles = maintenance.watch("CRLs", revocationLists);
    applyTo(settings);
    if (maintenance.isDryRun) {
      TrustFiles.revocationLists(revocationLists);
      return maintenance.own(
          settings.certificates(url -> failedFuture(new IOException("Not now"))).build());
    }
    if (!administrator.isEmpty()) {
      settings.keepListsIn(
          listDirectory != null ? listDirectory : Path.of(administrator.get(0) + ".lists"));
    }
    IdentityVerifier verifier = maintenance.own(TrustFiles.build(settings, revocationLists));
    anchorFiles.onChange(() -> verifier.replaceTrust(TrustFiles.certificates(anchors)));
    administratorFiles.onChange(
        () -> verifier.replacePolicyAdministrator(TrustFiles.certificates(administrator)));
    crlFiles.onChange(
        () -> verifier.replaceRevocationLists(TrustFiles.revocationLists(revocationLists)));
    if (!administrator.isEmpty()) {
      followLists(verifier, maintenance);
    }
    return verifier;
  }

  /** An outage of the administrator must not stop the start; a wrong local file does. */
  private void followLists(IdentityVerifier verifier, IdentityMaintenance maintenance) {
    verifier.renewTrustLists().join();
    for (TrustListStatus list : verifier.trustLists()) {
      if (list.kind() == TrustListStatus.Kind.CA_LIST
          && list.expires().isEmpty()
          && caList != null
          && !TrustFiles.isUrl(caList)) {
        throw new Failure(caList + " cannot be used: " + list.problem().orElse("it is empty"));
      }
    }
    var watch = new ListWatch(verifier, maintenance.metrics);
    watch.run();
    maintenance.repeat(watch);
    maintenance.report(watch::problem);
  }

  private void applyTo(IdentityVerifier.Builder verifier)
      throws IOException, GeneralSecurityException {
    if (Math.max(fetchTimeoutMillis, minimumResponseMillis) > MAX_WAIT_MILLIS) {
      throw new IllegalArgumentException(
          "--identity-fetch-timeout and --identity-min-response go up to " + MAX_WAIT_MILLIS);
    }
    if ((caList != null || listDirectory != null) && administrator.isEmpty()) {
      throw new IllegalArgumentException(
          "--identity-ca-list and --identity-lists-dir need --identity-pa-trust");
    }
    var fetcher = TrustFiles.fetcher(allowHttp, networks, webAuthorities);
    verifier
        .trust(TrustFiles.certificates(anchors))
        .certificates(fetcher.timeout(Duration.ofMillis(fetchTimeoutMillis)).build())
        .minimumResponseTime(Duration.ofMillis(minimumResponseMillis));
    TrustFiles.administrator(verifier, administrator, caList);
    byUrl(preloaded).forEach(verifier::preload);
    byUrl(pinned).forEach((url, chain) -> verifier.pin(url, chain.get(0)));
    if (noCrlFetch) {
      verifier.withoutFetchingRevocationLists();
    }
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
}
