package dev.proxychain.identity.internal.trust;

import java.math.BigInteger;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.CRLException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.Extension;
import org.jspecify.annotations.Nullable;

/** The policy administrator's one CRL for all CAs (RFC 5280 sections 5.2.5 and 5.3.3). */
record IndirectCrl(X509CRL list) implements SignedList<IndirectCrl> {
  /** The CRL can speak only for its own issuer's certificates. */
  static final class Direct extends CRLException {
    Direct() {
      super("it is not an indirect CRL");
    }
  }

  private static final Comparator<IndirectCrl> BY_AGE =
      Comparator.comparing((IndirectCrl crl) -> crl.list.getThisUpdate())
          .thenComparing(IndirectCrl::number);

  static IndirectCrl read(byte[] encoded) throws GeneralSecurityException {
    X509CRL list = X509Codec.revocationLists(encoded).get(0);
    if (!Revocations.isIndirect(list)) {
      throw new Direct();
    }
    if (list.getNextUpdate() == null || !DistributionPoints.isComplete(list)) {
      throw new CRLException("it is a partial list, or has no next update");
    }
    return new IndirectCrl(list);
  }

  private BigInteger number() {
    byte[] number = X509Codec.extension(list, Extension.cRLNumber);
    return number == null ? BigInteger.ZERO : ASN1Integer.getInstance(number).getValue();
  }

  @Override
  public @Nullable URI signerUrl() {
    byte[] access = X509Codec.extension(list, Extension.authorityInfoAccess);
    return access == null
        ? null
        : DistributionPoints.firstWebUrl(
            Arrays.stream(AuthorityInformationAccess.getInstance(access).getAccessDescriptions())
                .filter(each -> each.getAccessMethod().equals(AccessDescription.id_ad_caIssuers))
                .map(AccessDescription::getAccessLocation));
  }

  @Override
  public boolean isSignedBy(X509Certificate signer) {
    try {
      DistributionPoints.requireSigner(list, signer);
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  @Override
  public Instant expires() {
    return list.getNextUpdate().toInstant();
  }

  @Override
  public boolean isOlderThan(IndirectCrl other) {
    return BY_AGE.compare(this, other) < 0;
  }

  @Override
  public String toString() {
    return "number " + number() + " of " + list.getThisUpdate().toInstant();
  }
}
