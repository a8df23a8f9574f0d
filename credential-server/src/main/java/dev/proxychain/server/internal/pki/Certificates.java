package dev.proxychain.server.internal.pki;

import dev.proxychain.runtime.Failure;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Reads the fields of certificates that {@link Authority} issued. */
public final class Certificates {
  /** How long before a certificate expires the warnings start. */
  public static final Duration WARNING_PERIOD = Duration.ofDays(30);

  private Certificates() {}

  public static String serial(X509Certificate certificate) {
    return certificate.getSerialNumber().toString(16);
  }

  public static Instant expiry(X509Certificate certificate) {
    return certificate.getNotAfter().toInstant();
  }

  /** Returns the host names and addresses that a server's certificate is for. */
  public static List<String> hosts(X509Certificate certificate) {
    try {
      Collection<List<?>> names = certificate.getSubjectAlternativeNames();
      return names == null
          ? List.of()
          : names.stream().map(name -> name.get(1).toString()).toList();
    } catch (CertificateException e) {
      throw new Failure("The server's certificate is damaged. Run 'server renew --name HOST'.", e);
    }
  }
}
