package dev.proxychain.examples.identity;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.trust.Validity;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.proxy.transport.TrialHandshake;
import dev.proxychain.runtime.Failure;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the signing keys, and serve their certificates. */
final class KeyOptions {
  @Option(
      names = "--identity-key",
      paramLabel = "PEM",
      description = "Sign our users' requests with this key.")
  private @Nullable Path key;

  @Option(
      names = "--identity-cert",
      paramLabel = "PEM",
      description = "Its certificate, then any intermediates.")
  private @Nullable Path certificate;

  @Option(
      names = "--identity-cert-url",
      paramLabel = "URL",
      description = "Where verifiers find that certificate.")
  private @Nullable URI url;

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
  private @Nullable URI fallbackUrl;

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

  private record Holding(SigningKey key, URI url, Path file, List<X509Certificate> chain) {}

  /**
   * Builds the signer, or returns null if no key is given.
   *
   * @param mayBeExpired whether to start with a certificate that is not valid now
   */
  @Nullable IdentitySigner start(
      Consumer<IdentitySigner.Builder> settings,
      boolean mayBeExpired,
      Consumer<AutoCloseable> owner,
      MeterRegistry metrics)
      throws IOException, GeneralSecurityException {
    var chosen = algorithm == null ? IdentityAlgorithm.ES256 : algorithm;
    Holding own = read("--identity", chosen, key, certificate, url);
    Holding fallback =
        read(
            "--identity-fallback",
            IdentityAlgorithm.RSA_SHA1,
            fallbackKey,
            fallbackCertificate,
            fallbackUrl);
    if (own == null) {
      if (anyGiven(algorithm, fallback, serveAt, webKey, webCertificate)) {
        throw new IllegalArgumentException("The options for signing need --identity-key");
      }
      return null;
    }
    if (!mayBeExpired) {
      requireValid(own);
    }
    var builder = IdentitySigner.builder(own.key());
    if (fallback != null) {
      requireValid(fallback);
      builder.fallBackTo(fallback.key());
    }
    settings.accept(builder);
    IdentitySigner signer = builder.build();
    owner.accept(signer);
    if (serveAt != null) {
      var server = new CertificateServer(serveAt, webTls());
      owner.accept(server);
      server.publish(own.url(), own.chain());
      if (fallback != null) {
        server.publish(fallback.url(), fallback.chain());
      }
    } else if (anyGiven(webCertificate, webKey)) {
      throw new IllegalArgumentException("--identity-serve-cert needs --identity-serve");
    }
    return signer;
  }

  private static @Nullable Holding read(
      String prefix,
      IdentityAlgorithm algorithm,
      @Nullable Path key,
      @Nullable Path certificate,
      @Nullable URI url)
      throws IOException {
    if (!anyGiven(key, certificate, url)) {
      return null;
    }
    if (key == null || certificate == null || url == null) {
      throw new IllegalArgumentException(
          "Give all three of %1$s-key, %1$s-cert and %1$s-cert-url".formatted(prefix));
    }
    List<X509Certificate> chain = PemFiles.certificates(certificate);
    var signing = SigningKey.of(algorithm, PemFiles.privateKey(key), url);
    return new Holding(signing.withCertificate(chain.get(0)), url, certificate, chain);
  }

  private static void requireValid(Holding held) {
    Validity validity = Validity.of(held.chain());
    if (!validity.includes(Instant.now().getEpochSecond())) {
      throw new Failure(held.file() + " is valid only " + validity + ". Renew it.");
    }
  }

  private @Nullable SSLContext webTls() throws IOException, GeneralSecurityException {
    if (webCertificate != null && webKey != null) {
      var tls = WebTls.serving(PemFiles.privateKey(webKey), PemFiles.certificates(webCertificate));
      TrialHandshake.requirePair(webCertificate, webKey);
      return tls;
    }
    if (anyGiven(webCertificate, webKey)) {
      throw new IllegalArgumentException(
          "Give both --identity-serve-cert and --identity-serve-key");
    }
    return null;
  }

  private static boolean anyGiven(@Nullable Object... options) {
    return Arrays.stream(options).anyMatch(Objects::nonNull);
  }
}
