package dev.proxychain.examples.identity;

import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.trust.Validity;
import dev.proxychain.runtime.Failure;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A signing key and its certificate, in files that a renewal replaces. */
final class KeyFiles {
  private static final Logger log = LoggerFactory.getLogger(KeyFiles.class);
  private static final Duration WARNING_PERIOD = Duration.ofDays(14);
  private static final Duration WARNING_INTERVAL = Duration.ofDays(1);

  /** Stands in a URL for the certificate's serial number. */
  private static final String SERIAL = "{serial}";

  record Source(Path key, Path certificate, String url) {
    List<Path> files() {
      return List.of(key, certificate);
    }
  }

  private record Holding(Source source, SigningKey key, URI url, List<X509Certificate> chain) {}

  private final String role;
  private final IdentityAlgorithm algorithm;
  private final IdentityMaintenance maintenance;
  private final IdentityMaintenance.Watch watch;
  private volatile Holding held;
  private Consumer<SigningKey> signer = key -> {};
  private @Nullable CertificateServer server;
  private Instant nextWarning = Instant.MIN;

  KeyFiles(String role, IdentityAlgorithm algorithm, Source source, IdentityMaintenance maintenance)
      throws IOException {
    this.role = role;
    this.algorithm = algorithm;
    this.maintenance = maintenance;
    this.watch = maintenance.watch(role + " key and certificate", source.files());
    this.held = read(source);
  }

  private Holding read(Source source) throws IOException {
    List<X509Certificate> chain = PemFiles.certificates(source.certificate());
    URI url = URI.create(source.url().replace(SERIAL, chain.get(0).getSerialNumber().toString(16)));
    var key = SigningKey.of(algorithm, PemFiles.privateKey(source.key()), url);
    return new Holding(source, key.withCertificate(chain.get(0)), url, chain);
  }

  SigningKey key() {
    return held.key();
  }

  URI url() {
    return held.url();
  }

  Instant expiry() {
    return Instant.ofEpochSecond(Validity.of(held.chain()).last());
  }

  void requireValid() {
    requireValid(held);
  }

  private static void requireValid(Holding holding) {
    Validity validity = Validity.of(holding.chain());
    if (!validity.includes(Instant.now().getEpochSecond())) {
      throw new Failure(
          holding.source().certificate() + " is valid only " + validity + ". Renew it.");
    }
  }

  /** Serves the certificate, gives each good renewal to the signer, and watches the time left. */
  synchronized void keepCurrent(Consumer<SigningKey> signer, @Nullable CertificateServer server)
      throws GeneralSecurityException {
    this.signer = signer;
    this.server = server;
    publish();
    watch.onChange(this::readAgain);
    Gauge.builder("proxychain.identity.certificate.remaining.seconds", () -> left().toSeconds())
        .description("Until our certificate, or one of its intermediates, expires")
        .tag("key", role)
        .register(maintenance.metrics);
    maintenance.report(this::expiryWarning);
    maintenance.repeat(this::warnOfExpiry);
  }

  private synchronized void readAgain() throws IOException, GeneralSecurityException {
    use(read(held.source()));
  }

  synchronized void moveTo(Source source) throws IOException, GeneralSecurityException {
    if (!source.equals(held.source())) {
      List<WatchedFile> files = source.files().stream().map(WatchedFile::new).toList();
      use(read(source));
      watch.moveTo(files);
    }
  }

  private void use(Holding renewed) throws GeneralSecurityException {
    requireValid(renewed);
    signer.accept(renewed.key());
    warnOfReusedUrl(renewed);
    held = renewed;
    publish();
  }

  private void publish() throws GeneralSecurityException {
    if (server != null) {
      server.publish(held.url(), held.chain(), algorithm);
    }
  }

  private void warnOfReusedUrl(Holding renewed) {
    if (renewed.url().equals(held.url())
        && !renewed.chain().get(0).getPublicKey().equals(held.chain().get(0).getPublicKey())) {
      log.warn(
          "Verifiers that have cached {} will refuse the new key until they fetch it again."
              + " Put {} in the URL.",
          renewed.url(),
          SERIAL);
    }
  }

  private Duration left() {
    return Duration.between(Instant.now(), expiry());
  }

  /** A short-lived certificate is due only in the last quarter of its life. */
  private Optional<String> expiryWarning() {
    Validity validity = Validity.of(held.chain().subList(0, 1));
    long period = Math.min(WARNING_PERIOD.toSeconds(), (validity.last() - validity.first()) / 4);
    return left().toSeconds() > period
        ? Optional.empty()
        : Optional.of(
            "The %s certificate %s at %s. Replace %s."
                .formatted(
                    role,
                    left().isNegative() ? "expired" : "expires",
                    expiry(),
                    held.source().certificate()));
  }

  private void warnOfExpiry() {
    Instant now = Instant.now();
    Optional<String> warning = expiryWarning();
    if (warning.isPresent() && now.isAfter(nextWarning)) {
      log.warn(warning.get());
      Instant tomorrow = now.plus(WARNING_INTERVAL);
      nextWarning = now.isBefore(expiry()) && expiry().isBefore(tomorrow) ? expiry() : tomorrow;
    }
  }
}
