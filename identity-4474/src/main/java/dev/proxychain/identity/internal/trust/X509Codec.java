package dev.proxychain.identity.internal.trust;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CRLException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.security.cert.X509Extension;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.jspecify.annotations.Nullable;

/** Reads certificates and CRLs from DER or PEM, and writes PEM. */
public final class X509Codec {
  private X509Codec() {}

  public static List<X509Certificate> certificates(byte[] encoded) throws CertificateException {
    var found = factory().generateCertificates(new ByteArrayInputStream(encoded));
    if (found.isEmpty()) {
      throw new CertificateException("No certificate found");
    }
    return found.stream().map(X509Certificate.class::cast).toList();
  }

  public static List<X509CRL> revocationLists(byte[] encoded) throws GeneralSecurityException {
    var found = factory().generateCRLs(new ByteArrayInputStream(encoded));
    if (found.isEmpty()) {
      throw new CRLException("No CRL found");
    }
    return found.stream().map(X509CRL.class::cast).toList();
  }

  /** Returns the DER of an extension's value, or null if the extension is not there. */
  static byte @Nullable [] extension(X509Extension owner, ASN1ObjectIdentifier id) {
    byte[] wrapped = owner.getExtensionValue(id.getId());
    return wrapped == null ? null : ASN1OctetString.getInstance(wrapped).getOctets();
  }

  /** Writes certificates, CRLs and private keys as PEM. */
  public static String pem(List<?> items) {
    var text = new StringWriter();
    try (var writer = new JcaPEMWriter(text)) {
      for (Object item : items) {
        writer.writeObject(
            item instanceof PrivateKey key ? new JcaPKCS8Generator(key, null).generate() : item);
      }
    } catch (IOException e) {
      throw new IllegalStateException("Cannot write PEM", e);
    }
    return text.toString();
  }

  private static CertificateFactory factory() throws CertificateException {
    return CertificateFactory.getInstance("X.509");
  }
}
