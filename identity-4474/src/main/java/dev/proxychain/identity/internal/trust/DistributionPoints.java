package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.CRLException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.jspecify.annotations.Nullable;

/** Where a certificate's CRL is, and whether what came from there is that CRL (RFC 5280 6.3). */
final class DistributionPoints {
  private DistributionPoints() {}

  /**
   * Returns the certificate's first http or https distribution point, or null if it has none at
   * all.
   */
  static @Nullable URI of(X509Certificate certificate) throws Refusal {
    byte[] extension = X509Codec.extension(certificate, Extension.cRLDistributionPoints);
    if (extension == null) {
      return null;
    }
    URI url =
        firstWebUrl(
            Arrays.stream(CRLDistPoint.getInstance(extension).getDistributionPoints())
                .flatMap(point -> names(point.getDistributionPoint())));
    if (url == null) {
      throw new Refusal(Kind.CERTIFICATE_UNTRUSTED, "No CRL distribution point uses http");
    }
    return url;
  }

  static @Nullable URI firstWebUrl(Stream<GeneralName> names) {
    return urls(names)
        .filter(url -> url.matches("(?i)https?://.*"))
        .findFirst()
        .map(URI::create)
        .orElse(null);
  }

  /** Reads a fetched CRL, which this CA must have signed. */
  static X509CRL issuersOwn(byte[] encoded, X509Certificate issuer)
      throws GeneralSecurityException {
    X509CRL list = X509Codec.revocationLists(encoded).get(0);
    requireSigner(list, issuer);
    return list;
  }

  static void requireSigner(X509CRL list, X509Certificate signer) throws GeneralSecurityException {
    if (!list.getIssuerX500Principal().equals(signer.getSubjectX500Principal())) {
      throw new CRLException(
          "it is not from the certificate's issuer. For SHAKEN's CRL, give the policy"
              + " administrator's root");
    }
    if (!KeyUse.CRLS.isAllowedBy(signer)) {
      throw new CRLException("its issuer may not sign CRLs");
    }
    list.verify(signer.getPublicKey());
  }

  /** Returns whether a CRL is no delta, has all reasons, and needs nothing that we do not know. */
  static boolean isComplete(X509CRL list) {
    var critical = list.getCriticalExtensionOIDs();
    IssuingDistributionPoint scope = Revocations.scopeOf(list);
    return (critical == null
            || List.of(Extension.issuingDistributionPoint.getId()).containsAll(critical))
        && (scope == null
            || (!scope.onlyContainsAttributeCerts() && scope.getOnlySomeReasons() == null));
  }

  /** Returns whether a CRL is the whole list for a certificate that names this URL. */
  static boolean inScope(X509CRL list, URI url, X509Certificate certificate) {
    IssuingDistributionPoint scope = Revocations.scopeOf(list);
    if (scope == null) {
      return isComplete(list);
    }
    boolean isCa = certificate.getBasicConstraints() >= 0;
    return isComplete(list)
        && !(isCa ? scope.onlyContainsUserCerts() : scope.onlyContainsCACerts())
        && (scope.getDistributionPoint() == null
            || urls(names(scope.getDistributionPoint())).anyMatch(url.toString()::equals));
  }

  private static Stream<GeneralName> names(@Nullable DistributionPointName point) {
    return point == null || point.getType() != DistributionPointName.FULL_NAME
        ? Stream.empty()
        : Arrays.stream(GeneralNames.getInstance(point.getName()).getNames());
  }

  private static Stream<String> urls(Stream<GeneralName> names) {
    return names
        .filter(name -> name.getTagNo() == GeneralName.uniformResourceIdentifier)
        .map(name -> name.getName().toString());
  }
}
