package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.jspecify.annotations.Nullable;

/** CRLs that are known to be genuine. */
public final class Revocations {
  private final List<X509CRL> lists;

  public Revocations(Collection<X509CRL> lists) {
    this.lists = List.copyOf(lists);
  }

  /** Checks that no certificate of the path is revoked, and returns until when that is known. */
  long clear(List<X509Certificate> path, long now) throws Refusal {
    long until = Long.MAX_VALUE;
    for (X509CRL list : lists) {
      requireUnlisted(path, list);
      for (X509Certificate certificate : path) {
        if (list.getNextUpdate() != null && concerns(list, certificate)) {
          until = Math.min(until, list.getNextUpdate().toInstant().getEpochSecond());
        }
      }
    }
    if (now > until) {
      throw new Refusal(Kind.CERTIFICATE_UNTRUSTED, "The issuer's CRL is past its next update");
    }
    return until;
  }

  static void requireUnlisted(List<X509Certificate> path, X509CRL list) throws Refusal {
    for (X509Certificate certificate : path) {
      if (list.getRevokedCertificate(certificate) != null) {
        throw new Refusal(Kind.CERTIFICATE_UNTRUSTED, "A certificate in the chain is revoked");
      }
    }
  }

  /** An indirect CRL, such as SHAKEN's, may list the certificates of any issuer. */
  private static boolean concerns(X509CRL list, X509Certificate certificate) {
    return list.getIssuerX500Principal().equals(certificate.getIssuerX500Principal())
        || isIndirect(list);
  }

  static boolean isIndirect(X509CRL list) {
    IssuingDistributionPoint scope = scopeOf(list);
    return scope != null && scope.isIndirectCRL();
  }

  static @Nullable IssuingDistributionPoint scopeOf(X509CRL list) {
    byte[] scope = X509Codec.extension(list, Extension.issuingDistributionPoint);
    return scope == null ? null : IssuingDistributionPoint.getInstance(scope);
  }
}
