package dev.proxychain.server.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.server.internal.pki.Certificates;
import io.github.bucket4j.TimeMeter;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The admin API's certificate, from PEM files that may be renewed while it serves. */
final class AdminTls implements SslHandshakeListener {
  private static final Logger log = LoggerFactory.getLogger(AdminTls.class);
  // The key store lives only in memory, but must have one.
  private static final String PASSWORD = "in memory";

  private final RateLimit warnings =
      new RateLimit(1, Duration.ofSeconds(10), TimeMeter.SYSTEM_NANOTIME);
  private final AdminSettings.TlsFiles files;
  private final SslContextFactory.Server factory = new SslContextFactory.Server();
  private List<String> seen;
  private String lastFailure = "";
  private volatile Instant expiry;

  AdminTls(AdminSettings.TlsFiles files) throws IOException {
    this.files = files;
    seen = read();
    factory.setKeyStore(keyStoreOf(seen));
    expiry = expiryIn(seen);
    factory.setKeyStorePassword(PASSWORD);
    factory.setIncludeProtocols("TLSv1.3", "TLSv1.2");
    factory.setRenegotiationAllowed(false);
  }

  Instant expiry() {
    return expiry;
  }

  private Instant expiryIn(List<String> texts) {
    return Certificates.expiry((X509Certificate) chainIn(texts.get(0))[0]);
  }

  SslContextFactory.Server factory() {
    return factory;
  }

  @Override
  public void handshakeFailed(Event event, Throwable failure) {
    if (warnings.take("").isEmpty()) {
      log.warn(
          "A TLS handshake of the admin API with {} failed: {}",
          Senders.of(event.getEndPoint().getRemoteSocketAddress()),
          Causes.describe(failure));
    }
  }

  /** Gives new connections the files' certificate, if they have changed and fit together. */
  void reload() {
    try {
      List<String> texts = read();
      if (!texts.equals(seen)) {
        KeyStore store = keyStoreOf(texts);
        factory.reload(same -> same.setKeyStore(store));
        seen = texts;
        expiry = expiryIn(texts);
        log.info("The admin API now uses the certificate in {}", files.certificate());
      }
      lastFailure = "";
    } catch (Exception e) {
      String failure = FileErrors.describe(e);
      if (!failure.equals(lastFailure)) {
        log.warn("The admin API keeps its certificate. {}", failure);
      }
      lastFailure = failure;
    }
  }

  private List<String> read() throws IOException {
    return List.of(
        Files.readString(files.certificate(), ISO_8859_1),
        Files.readString(files.key(), ISO_8859_1));
  }

  private KeyStore keyStoreOf(List<String> texts) {
    Certificate[] chain = chainIn(texts.get(0));
    PrivateKey key = keyIn(texts.get(1));
    try {
      requirePair(key, chain[0]);
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("admin", key, PASSWORD.toCharArray(), chain);
      return store;
    } catch (GeneralSecurityException | IOException e) {
      throw new Failure(
          "%s is not the key of the first certificate in %s. Put the server's certificate first, and its issuers after it."
              .formatted(files.key(), files.certificate()),
          e);
    }
  }

  private static void requirePair(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "EC" -> "SHA256withECDSA";
              case "RSA" -> "SHA256withRSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("The keys differ");
    }
  }

  private Certificate[] chainIn(String pem) {
    String advice = files.certificate() + " holds no PEM certificate. Check --admin-tls-cert.";
    List<Certificate> chain = new ArrayList<>();
    try {
      for (Object item : itemsIn(pem)) {
        if (item instanceof X509CertificateHolder holder) {
          chain.add(new JcaX509CertificateConverter().getCertificate(holder));
        }
      }
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new Failure(advice, e);
    }
    if (chain.isEmpty()) {
      throw new Failure(advice);
    }
    return chain.toArray(Certificate[]::new);
  }

  private PrivateKey keyIn(String pem) {
    String advice =
        files.key() + " holds no unencrypted PEM private key. 'openssl pkey' converts other forms.";
    // The default name is ECDSA, which the JDK does not know.
    var converter =
        new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
    try {
      for (Object item : itemsIn(pem)) {
        Object key = item instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : item;
        if (key instanceof PrivateKeyInfo info) {
          return converter.getPrivateKey(info);
        }
      }
    } catch (IOException | RuntimeException e) {
      throw new Failure(advice, e);
    }
    throw new Failure(advice);
  }

  private static List<Object> itemsIn(String pem) throws IOException {
    List<Object> items = new ArrayList<>();
    try (var parser = new PEMParser(new StringReader(pem))) {
      for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
        items.add(item);
      }
    }
    return items;
  }
}
