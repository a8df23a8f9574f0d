package dev.proxychain.identity.internal.trust;

import java.io.IOException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1IA5String;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.DERIA5String;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.jspecify.annotations.Nullable;

/** The telephone numbers that a certificate may sign for (RFC 8226 section 9). */
public record TnAuthList(List<String> providerCodes, List<Range> ranges) {
  static final String OID = "1.3.6.1.5.5.7.1.26";

  private static final int PROVIDER_CODE = 0;
  private static final int RANGE = 1;
  private static final int ONE = 2;

  /** Consecutive numbers, all as long as the first. */
  public record Range(String start, long count) {
    boolean includes(String number) {
      if (number.equals(start)) {
        return true;
      }
      if (number.length() != start.length() || !isDecimal(number) || !isDecimal(start)) {
        return false;
      }
      long offset = Long.parseLong(number) - Long.parseLong(start);
      return offset >= 0 && offset < count;
    }

    private static boolean isDecimal(String number) {
      // A long holds 18 digits, and a PASSporT's number may have more.
      return number.length() <= 18 && number.chars().allMatch(c -> c >= '0' && c <= '9');
    }
  }

  /** Returns the certificate's list, or null if it has none. */
  static @Nullable TnAuthList of(X509Certificate certificate) throws CertificateParsingException {
    byte[] extension = certificate.getExtensionValue(OID);
    if (extension == null) {
      return null;
    }
    List<String> codes = new ArrayList<>();
    List<Range> ranges = new ArrayList<>();
    try {
      for (ASN1Encodable item :
          ASN1Sequence.getInstance(JcaX509ExtensionUtils.parseExtensionValue(extension))) {
        ASN1TaggedObject entry = ASN1TaggedObject.getInstance(item);
        ASN1Encodable value = entry.getExplicitBaseObject();
        switch (entry.getTagNo()) {
          case PROVIDER_CODE -> codes.add(text(value));
          case RANGE -> ranges.add(range(ASN1Sequence.getInstance(value)));
          case ONE -> ranges.add(new Range(text(value), 1));
          default -> throw new IOException("Unknown kind of entry");
        }
      }
    } catch (IOException | RuntimeException e) {
      throw new CertificateParsingException("The TNAuthList is malformed", e);
    }
    return new TnAuthList(List.copyOf(codes), List.copyOf(ranges));
  }

  private static Range range(ASN1Sequence range) {
    long count = ASN1Integer.getInstance(range.getObjectAt(1)).longValueExact();
    return new Range(text(range.getObjectAt(0)), count);
  }

  private static String text(ASN1Encodable value) {
    return ASN1IA5String.getInstance(value).getString();
  }

  /** A provider code alone stands for any number, as in SHAKEN. Beside numbers it adds none. */
  boolean covers(String number) {
    return ranges.isEmpty()
        ? !providerCodes.isEmpty()
        : ranges.stream().anyMatch(range -> range.includes(number));
  }

  ASN1Encodable toAsn1() {
    List<ASN1Encodable> entries = new ArrayList<>();
    for (String code : providerCodes) {
      entries.add(new DERTaggedObject(PROVIDER_CODE, new DERIA5String(code, true)));
    }
    for (Range range : ranges) {
      var start = new DERIA5String(range.start(), true);
      ASN1Encodable[] pair = {start, new ASN1Integer(range.count())};
      entries.add(
          range.count() == 1
              ? new DERTaggedObject(ONE, start)
              : new DERTaggedObject(RANGE, new DERSequence(pair)));
    }
    return new DERSequence(entries.toArray(ASN1Encodable[]::new));
  }
}
