package dev.proxychain.benchmarks.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The JDK's certificate validation, counted, which shows what kind of handshake took place. */
final class CountingTrust implements X509TrustManager {
  private final X509TrustManager validator;
  private int validated;

  CountingTrust(X509Certificate root) throws GeneralSecurityException, IOException {
    KeyStore anchors = KeyStore.getInstance("PKCS12");
    anchors.load(null, null);
    anchors.setCertificateEntry("root", root);
    var factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(anchors);
    this.validator = (X509TrustManager) factory.getTrustManagers()[0];
  }

  /** Returns how many chains were validated since the last call. */
  int takeCount() {
    int count = validated;
    validated = 0;
    return count;
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    validator.checkClientTrusted(chain, type);
    validated++;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    validator.checkServerTrusted(chain, type);
    validated++;
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return validator.getAcceptedIssuers();
  }
}
