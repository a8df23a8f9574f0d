package dev.proxychain.server.internal.pki;

import dev.proxychain.runtime.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** A certificate and its private key, stored as PEM with the key first. */
public record KeyedCertificate(PrivateKey key, X509Certificate certificate) {

  /**
   * Reads what {@link #toPem} wrote.
   *
   * @param origin names the text in an error
   */
  public static KeyedCertificate fromPem(String pem, Object origin) {
    String damaged = origin + " does not hold a key and a certificate. Restore it from a backup.";
    try (var reader = new PemReader(new StringReader(pem))) {
      PemObject key = reader.readPemObject();
      PemObject certificate = reader.readPemObject();
      if (key == null || certificate == null) {
        throw new Failure(damaged);
      }
      return new KeyedCertificate(
          KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key.getContent())),
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(certificate.getContent())));
    } catch (IOException | GeneralSecurityException | IllegalStateException e) {
      throw new Failure(damaged, e);
    }
  }

  public static KeyedCertificate read(Path file) throws IOException {
    return fromPem(Files.readString(file), file);
  }

  public String toPem() {
    var text = new StringWriter();
    try (var writer = new PemWriter(text)) {
      writer.writeObject(new PemObject("PRIVATE KEY", key.getEncoded()));
      writer.writeObject(new PemObject("CERTIFICATE", certificate.getEncoded()));
    } catch (IOException | CertificateException e) {
      throw new IllegalStateException("A certificate could not be encoded", e);
    }
    return text.toString();
  }

  @Override
  public String toString() {
    return "KeyedCertificate[" + certificate.getSubjectX500Principal() + "]";
  }
}
