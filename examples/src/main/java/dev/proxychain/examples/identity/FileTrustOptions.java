package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.trust.X509Codec;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code identity verify} that say which signers to trust. */
final class FileTrustOptions {
  private static final Pattern BRACKETED = Pattern.compile("<([^<>]+)>");

  @Option(names = "--trust", paramLabel = "PEM", description = "Trust anchors. Repeatable.")
  private List<Path> anchors = new ArrayList<>();

  @Option(
      names = "--pa-trust",
      paramLabel = "PEM",
      description = "The STI-PA's root: follow its CRL, and verify by SHAKEN's rules. Repeatable.")
  private List<Path> administrator = new ArrayList<>();

  @Option(
      names = "--ca-list",
      paramLabel = "URL|FILE",
      description = "Trust the roots in the STI-PA's signed CA list.")
  private @Nullable String caList;

  @Option(
      names = "--cert",
      paramLabel = "PEM",
      description =
          "The signer's certificate and any intermediates. Nothing is then fetched, unless for --pa-trust.")
  private @Nullable Path certificate;

  @Option(names = "--crl", paramLabel = "FILE", description = "A CRL. Repeatable.")
  private List<Path> revocationLists = new ArrayList<>();

  @Option(
      names = "--no-crl-fetch",
      description = "Ignore the CRL distribution points in certificates.")
  private boolean noCrlFetch;

  @Option(names = "--fetch-http", description = "Fetch from an http URL too.")
  private boolean allowHttp;

  @Option(
      names = "--fetch-from",
      paramLabel = "CIDR",
      description = "Fetch from this private network too.")
  private List<String> networks = new ArrayList<>();

  @Option(
      names = "--fetch-ca",
      paramLabel = "PEM",
      description = "The web server's CA. Default: the JVM's.")
  private List<Path> webAuthorities = new ArrayList<>();

  boolean trustsAnybody() {
    return !anchors.isEmpty() || caList != null;
  }

  boolean lacksAdministrator() {
    return caList != null && administrator.isEmpty();
  }

  IdentityVerifier build(IdentityVerifier.Builder verifier, RequestView request)
      throws IOException, GeneralSecurityException {
    verifier.trust(TrustFiles.certificates(anchors));
    TrustFiles.administrator(verifier, administrator, caList);
    if (certificate != null && administrator.isEmpty()) {
      byte[] chain = X509Codec.pem(PemFiles.certificates(certificate)).getBytes(UTF_8);
      verifier.certificates(url -> completedFuture(chain)).withoutFetchingRevocationLists();
    } else {
      verifier.certificates(TrustFiles.fetcher(allowHttp, networks, webAuthorities).build());
      if (certificate != null) {
        preload(verifier, request, PemFiles.certificates(certificate));
      }
    }
    if (noCrlFetch || (certificate != null && !revocationLists.isEmpty())) {
      verifier.withoutFetchingRevocationLists();
    }
    return TrustFiles.build(verifier, revocationLists);
  }

  /** Puts the chain at every URL that the request names for a certificate. */
  private static void preload(
      IdentityVerifier.Builder verifier, RequestView request, List<X509Certificate> chain)
      throws IOException {
    for (String name : List.of("Identity", "Identity-Info")) {
      for (var urls = BRACKETED.matcher(String.join(",", request.headers(name))); urls.find(); ) {
        try {
          verifier.preload(new URI(urls.group(1)), chain);
        } catch (URISyntaxException e) {
          throw new IOException("The certificate's URL in " + name + " is malformed", e);
        }
      }
    }
  }
}
