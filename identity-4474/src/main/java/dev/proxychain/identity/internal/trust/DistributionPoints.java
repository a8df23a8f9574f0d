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
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.jspecify.annotations.Nullable;

/** Where a certificate's CRL is, and whether what came from there is that CRL (RFC 5280 6.3). */
final class DistributionPoints {
  private static final int CRL_SIGN = 6;

  private DistributionPoints() {}

  /**
   * Returns the certificate's first http or https distribution point, or null if it has none at
   * all.
   */
  static @Nullable URI of(X509Certificate certificate) throws Refusal {
    byte[] extension = certificate.getExtensionValue(Extension.cRLDistributionPoints.getId());
    if (extension == null) {
      return null;
    }
    var points = CRLDistPoint.getInstance(ASN1OctetString.getInstance(extension).getOctets());
    return Arrays.stream(points.getDistributionPoints())
        .flatMap(point -> urls(point.getDistributionPoint()))
        .filter(url -> url.matches("(?i)https?://.*"))
        .findFirst()
        .map(URI::create)
        .orElseThrow(
            () -> new Refusal(Kind.CERTIFICATE_UNTRUSTED, "No CRL distribution point uses http"));
  }

  /** Reads a fetched CRL, which must be the complete list of this issuer for this certificate. */
  static X509CRL genuine(
      byte[] encoded, URI url, X509Certificate certificate, X509Certificate issuer)
      throws GeneralSecurityException {
    X509CRL list = X509Codec.revocationLists(encoded).get(0);
    if (!list.getIssuerX500Principal().equals(issuer.getSubjectX500Principal())) {
      throw new CRLException(
          "it is not from the certificate's issuer. Supply an indirect CRL as a file, and turn"
              + " off the fetching of CRLs");
    }
    boolean[] usage = issuer.getKeyUsage();
    if (usage != null && !usage[CRL_SIGN]) {
      throw new CRLException("its issuer may not sign CRLs");
    }
    list.verify(issuer.getPublicKey());
    var critical = list.getCriticalExtensionOIDs();
    boolean understood =
        critical == null
            || List.of(Extension.issuingDistributionPoint.getId()).containsAll(critical);
    if (!understood || !inScope(Revocations.scopeOf(list), url, certificate)) {
      throw new CRLException("it is a partial list, or one for other certificates");
    }
    return list;
  }

  private static boolean inScope(
      @Nullable IssuingDistributionPoint scope, URI url, X509Certificate certificate) {
    if (scope == null) {
      return true;
    }
    boolean isCa = certificate.getBasicConstraints() >= 0;
    return !(isCa ? scope.onlyContainsUserCerts() : scope.onlyContainsCACerts())
        && !scope.onlyContainsAttributeCerts()
        && scope.getOnlySomeReasons() == null
        && (scope.getDistributionPoint() == null
            || urls(scope.getDistributionPoint()).anyMatch(url.toString()::equals));
  }

  private static Stream<String> urls(@Nullable DistributionPointName point) {
    if (point == null || point.getType() != DistributionPointName.FULL_NAME) {
      return Stream.empty();
    }
    return Arrays.stream(GeneralNames.getInstance(point.getName()).getNames())
        .filter(name -> name.getTagNo() == GeneralName.uniformResourceIdentifier)
        .map(name -> name.getName().toString());
  }
}
