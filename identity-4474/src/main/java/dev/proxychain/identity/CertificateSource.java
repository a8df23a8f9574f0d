package dev.proxychain.identity;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/**
 * Where a verifier gets certificates, usually a {@link CertificateFetcher}. The verifier caches the
 * answers and checks them. A source must not block, and must distrust the URL.
 *
 * <p>Failing with a {@link java.util.concurrent.RejectedExecutionException} means busy: that is
 * answered with 503, and is not cached.
 */
@FunctionalInterface
public interface CertificateSource {
  /** Returns the certificate at this URL, in DER or PEM, followed by any intermediates. */
  CompletableFuture<byte[]> certificates(URI url);

  /** Returns the CRL, in DER or PEM, at a URL that a trusted certificate names. */
  default CompletableFuture<byte[]> revocationList(URI url) {
    return CompletableFuture.failedFuture(new IOException("This source has no CRLs"));
  }
}
