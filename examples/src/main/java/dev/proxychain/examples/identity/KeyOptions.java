package dev.proxychain.examples.identity;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.proxy.transport.TrialHandshake;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the signing keys, and serve their certificates. */
final class KeyOptions {
  @Option(
      names = "--identity-key",
      paramLabel = "PEM",
      description = "Sign our users' requests with this key. It is read again when it changes.")
  private @Nullable Path key;

  @Option(
      names = "--identity-cert",
      paramLabel = "PEM",
      description = "Its certificate, then any intermediates.")
  private @Nullable Path certificate;

  @Option(
      names = "--identity-cert-url",
      paramLabel = "URL",
      description = "Where verifiers find that certificate. {serial} stands for its serial number.")
  private @Nullable String url;

  @Option(
      names = "--identity-alg",
      paramLabel = "ALG",
      converter = AlgorithmName.class,
      description = AlgorithmName.CHOICES + ". Default: ES256.")
  private @Nullable IdentityAlgorithm algorithm;

  @Option(
      names = "--identity-fallback-key",
      paramLabel = "PEM",
      description = "Sign again with rsa-sha1 if a verifier lacks the algorithm. Not if stateless.")
  private @Nullable Path fallbackKey;

  @Option(
      names = "--identity-fallback-cert",
      paramLabel = "PEM",
      description = "That RSA key's certificate.")
  private @Nullable Path fallbackCertificate;

  @Option(
      names = "--identity-fallback-cert-url",
      paramLabel = "URL",
      description = "Where verifiers find it.")
  private @Nullable String fallbackUrl;

  @Option(
      names = "--identity-serve",
      paramLabel = "HOST:PORT",
      description = "Serve our certificates at the paths of their URLs.")
  private @Nullable InetSocketAddress serveAt;

  @Option(
      names = "--identity-serve-cert",
      paramLabel = "PEM",
      description = "Serve them over HTTPS, with this web server certificate.")
  private @Nullable Path webCertificate;

  @Option(
      names = "--identity-serve-key",
      paramLabel = "PEM",
      description = "That web server certificate's key.")
  private @Nullable Path webKey;

  private @Nullable KeyFiles own;

  /**
   * Builds the signer, or returns null if no key is given.
   *
   * @param mayBeExpired whether to start with a certificate that is not valid now
   */
  @Nullable IdentitySigner start(
      Consumer<IdentitySigner.Builder> settings,
      boolean mayBeExpired,
      IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    requireAllOrNone("--identity", key, certificate, url);
    requireAllOrNone("--identity-fallback", fallbackKey, fallbackCertificate, fallbackUrl);
    if (key == null || certificate == null || url == null) {
      if (anyGiven(algorithm, fallbackKey, serveAt, webKey, webCertificate)) {
        throw new IllegalArgumentException("The options for signing need --identity-key");
      }
      return null;
    }
    var chosen = algorithm == null ? IdentityAlgorithm.ES256 : algorithm;
    var first =
        new KeyFiles("signing", chosen, new KeyFiles.Source(key, certificate, url), maintenance);
    if (!mayBeExpired) {
      first.requireValid();
    }
    var builder = IdentitySigner.builder(first.key());
    KeyFiles fallback = fallbackFor(first, maintenance);
    if (fallback != null) {
      builder.fallBackTo(fallback.key());
    }
    settings.accept(builder);
    IdentitySigner signer = maintenance.own(builder.build());
    CertificateServer server = serve(maintenance);
    first.keepCurrent(signer::replaceKey, server);
    if (fallback != null) {
      fallback.keepCurrent(signer::replaceFallbackKey, server);
    }
    own = first;
    return signer;
  }

  boolean isOnlyEs256() {
    return fallbackKey == null && (algorithm == null || algorithm == IdentityAlgorithm.ES256);
  }

  void reload(KeyOptions changed) throws IOException, GeneralSecurityException {
    if (own != null && changed.key != null && changed.certificate != null && changed.url != null) {
      own.moveTo(new KeyFiles.Source(changed.key, changed.certificate, changed.url));
    } else if (own != null || changed.key != null) {
      throw new IllegalArgumentException("It takes a restart to begin or to stop signing");
    }
  }

  /** Returns when the signing certificate expires, once a signer has started. */
  Optional<Instant> expiry() {
    return Optional.ofNullable(own).map(KeyFiles::expiry);
  }

  private static void requireAllOrNone(String prefix, @Nullable Object... options) {
    if (anyGiven(options) && Arrays.stream(options).anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException(
          "Give all three of %1$s-key, %1$s-cert and %1$s-cert-url".formatted(prefix));
    }
  }

  private @Nullable KeyFiles fallbackFor(KeyFiles first, IdentityMaintenance maintenance)
      throws IOException {
    if (fallbackKey == null || fallbackCertificate == null || fallbackUrl == null) {
      return null;
    }
    var fallback =
        new KeyFiles(
            "fallback",
            IdentityAlgorithm.RSA_SHA1,
            new KeyFiles.Source(fallbackKey, fallbackCertificate, fallbackUrl),
            maintenance);
    fallback.requireValid();
    String path = CertificateServer.pathOf(fallback.url());
    if (serveAt != null && path.equals(CertificateServer.pathOf(first.url()))) {
      throw new IllegalArgumentException("Two certificates cannot share the path " + path);
    }
    return fallback;
  }

  private @Nullable CertificateServer serve(IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    if (serveAt == null) {
      if (anyGiven(webCertificate, webKey)) {
        throw new IllegalArgumentException("--identity-serve-cert needs --identity-serve");
      }
      return null;
    }
    Supplier<SSLContext> tls = null;
    if (webCertificate != null && webKey != null) {
      tls = followWebTls(webCertificate, webKey, maintenance);
    } else if (anyGiven(webCertificate, webKey)) {
      throw new IllegalArgumentException(
          "Give both --identity-serve-cert and --identity-serve-key");
    }
    return maintenance.isDryRun ? null : maintenance.own(new CertificateServer(serveAt, tls));
  }

  private static Supplier<SSLContext> followWebTls(
      Path certificate, Path key, IdentityMaintenance maintenance)
      throws IOException, GeneralSecurityException {
    IdentityMaintenance.Watch files =
        maintenance.watch("web server certificate", List.of(certificate, key));
    var tls = new AtomicReference<>(webTls(certificate, key));
    files.onChange(() -> tls.set(webTls(certificate, key)));
    return () -> Objects.requireNonNull(tls.get());
  }

  private static SSLContext webTls(Path certificate, Path key)
      throws IOException, GeneralSecurityException {
    var tls = WebTls.serving(PemFiles.privateKey(key), PemFiles.certificates(certificate));
    TrialHandshake.requirePair(certificate, key);
    return tls;
  }

  private static boolean anyGiven(@Nullable Object... options) {
    return Arrays.stream(options).anyMatch(Objects::nonNull);
  }
}
