package dev.proxychain.identity.internal.trust;

import java.security.cert.X509Certificate;

/** Bits of a certificate's key usage (RFC 5280 section 4.2.1.3). */
enum KeyUse {
  SIGNATURES(0),
  CRLS(6);

  private final int bit;

  KeyUse(int bit) {
    this.bit = bit;
  }

  boolean isAllowedBy(X509Certificate certificate) {
    boolean[] usage = certificate.getKeyUsage();
    return usage == null || usage[bit];
  }
}
