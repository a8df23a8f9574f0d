package dev.proxychain.identity;

import dev.proxychain.identity.internal.assertion.CertificateUrl;
import java.net.URI;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * A private key, how it signs, and where verifiers find its certificate: what an {@link
 * IdentitySigner} is built from. Immutable, and it never prints the key. Without {@link
 * #withCertificate}, the signer cannot tell when it signs what verifiers will refuse.
 */
public final class SigningKey {
  final IdentityAlgorithm algorithm;
  final PrivateKey privateKey;
  final String certificateUrl;
  final @Nullable X509Certificate certificate;

  private SigningKey(
      IdentityAlgorithm algorithm,
      PrivateKey privateKey,
      String certificateUrl,
      @Nullable X509Certificate certificate) {
    this.algorithm = algorithm;
    this.privateKey = privateKey;
    this.certificateUrl = certificateUrl;
    this.certificate = certificate;
  }

  /**
   * Describes a key.
   *
   * @param privateKey it need not be extractable: a handle from an HSM's key store will do
   * @param certificateUrl serves the certificate, followed by any intermediates
   */
  public static SigningKey of(
      IdentityAlgorithm algorithm, PrivateKey privateKey, URI certificateUrl) {
    String url = certificateUrl.toASCIIString();
    if (!certificateUrl.isAbsolute() || !CertificateUrl.isWellFormed(url)) {
      throw new IllegalArgumentException(
          "The certificate's URL must be absolute, such as https://example.com/identity.pem");
    }
    return new SigningKey(algorithm, privateKey, url, null);
  }

  /**
   * Adds the key's certificate, as every long-running signer should. The signer then checks that
   * the two belong together, signs only for the certificate's domains and numbers, and stops when
   * it expires.
   */
  public SigningKey withCertificate(X509Certificate certificate) {
    return new SigningKey(algorithm, privateKey, certificateUrl, certificate);
  }

  @Override
  public String toString() {
    return algorithm.token() + " key <redacted> for " + certificateUrl;
  }
}
