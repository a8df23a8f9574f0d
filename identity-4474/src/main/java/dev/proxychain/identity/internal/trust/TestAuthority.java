package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.internal.signature.Signatures;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/**
 * A key with its certificate, in a throwaway PKI for trials, tests and benchmarks.
 *
 * @param chain this certificate and then its intermediates, as a signer serves them
 */
public record TestAuthority(PrivateKey key, List<X509Certificate> chain) {
  /** How long every certificate lasts. */
  public static final Duration LIFETIME = Duration.ofDays(365);

  private static final Duration BACKDATING = Duration.ofDays(1);
  private static final int CA_USAGE = KeyUsage.keyCertSign | KeyUsage.cRLSign;

  /** Makes a root CA on P-256. */
  public static TestAuthority root(String name, Instant now) {
    return make(null, name, keyPair("P-256"), now, CA_USAGE, List.of());
  }

  /** Makes a CA below this one. */
  public TestAuthority intermediate(String name, Instant now, Extension... extensions) {
    return make(this, name, keyPair("P-256"), now, CA_USAGE, List.of(extensions));
  }

  /** Makes a signer's or a web server's certificate for one domain or address. */
  public TestAuthority issue(String domain, KeyPair keys, Instant now, Extension... extensions) {
    int type = IPAddress.isValid(domain) ? GeneralName.iPAddress : GeneralName.dNSName;
    List<Extension> all = new ArrayList<>(List.of(extensions));
    all.add(
        extension(
            Extension.subjectAlternativeName, new GeneralNames(new GeneralName(type, domain))));
    return make(this, domain, keys, now, KeyUsage.digitalSignature, all);
  }

  /** Makes one of a policy administrator's signers, for these bits of {@link KeyUsage}. */
  public TestAuthority listSigner(String name, int usage, Instant now) {
    return make(this, name, keyPair("P-256"), now, usage, List.of());
  }

  /** Makes a key pair: {@code RSA-2048} and the like, or a curve's name such as {@code P-256}. */
  public static KeyPair keyPair(String type) {
    try {
      boolean rsa = type.startsWith("RSA-");
      var generator = KeyPairGenerator.getInstance(rsa ? "RSA" : "EC", Signatures.BOUNCY_CASTLE);
      if (rsa) {
        generator.initialize(Integer.parseInt(type.substring("RSA-".length())));
      } else {
        generator.initialize(new ECGenParameterSpec(type));
      }
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("Unknown key type " + type, e);
    }
  }

  public static Extension numbers(TnAuthList list) {
    return extension(new ASN1ObjectIdentifier(TnAuthList.OID), list.toAsn1());
  }

  public static Extension revocationListAt(URI url) {
    var name = new GeneralName(GeneralName.uniformResourceIdentifier, url.toString());
    var point =
        new DistributionPoint(new DistributionPointName(new GeneralNames(name)), null, null);
    return extension(
        Extension.cRLDistributionPoints, new CRLDistPoint(new DistributionPoint[] {point}));
  }

  public X509Certificate certificate() {
    return chain.get(0);
  }

  /** Makes this CA's CRL. */
  public X509CRL revoke(Instant now, Instant nextUpdate, X509Certificate... revoked) {
    var list = new JcaX509v2CRLBuilder(certificate(), Date.from(now));
    list.setNextUpdate(Date.from(nextUpdate));
    for (X509Certificate certificate : revoked) {
      list.addCRLEntry(certificate.getSerialNumber(), Date.from(now), CRLReason.keyCompromise);
    }
    try {
      return X509Codec.revocationLists(list.build(signer(key)).getEncoded()).get(0);
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("Cannot make a CRL", e);
    }
  }

  public String chainPem() {
    return X509Codec.pem(chain);
  }

  public String keyPem() {
    return X509Codec.pem(List.of(key));
  }

  private static TestAuthority make(
      @Nullable TestAuthority issuer,
      String name,
      KeyPair keys,
      Instant now,
      int usage,
      List<Extension> extensions) {
    X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    X509Certificate parent = issuer == null ? null : issuer.certificate();
    var builder =
        new JcaX509v3CertificateBuilder(
            parent == null
                ? subject
                : X500Name.getInstance(parent.getSubjectX500Principal().getEncoded()),
            new BigInteger(127, new SecureRandom()),
            Date.from(now.minus(BACKDATING)),
            Date.from(now.plus(LIFETIME)),
            subject,
            keys.getPublic());
    try {
      var identifiers = new JcaX509ExtensionUtils();
      builder
          .addExtension(Extension.basicConstraints, true, new BasicConstraints(usage == CA_USAGE))
          .addExtension(Extension.keyUsage, true, new KeyUsage(usage))
          .addExtension(
              Extension.subjectKeyIdentifier,
              false,
              identifiers.createSubjectKeyIdentifier(keys.getPublic()))
          .addExtension(
              Extension.authorityKeyIdentifier,
              false,
              identifiers.createAuthorityKeyIdentifier(
                  parent == null ? keys.getPublic() : parent.getPublicKey()));
      for (Extension extension : extensions) {
        builder.addExtension(extension);
      }
      var signed = builder.build(signer(issuer == null ? keys.getPrivate() : issuer.key()));
      List<X509Certificate> chain = new ArrayList<>(X509Codec.certificates(signed.getEncoded()));
      if (issuer != null) {
        issuer.chain().stream().filter(each -> !isRoot(each)).forEach(chain::add);
      }
      return new TestAuthority(keys.getPrivate(), List.copyOf(chain));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("Cannot make a certificate", e);
    }
  }

  private static boolean isRoot(X509Certificate certificate) {
    return certificate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal());
  }

  private static ContentSigner signer(PrivateKey key) throws OperatorCreationException {
    return new JcaContentSignerBuilder("SHA256withECDSA")
        .setProvider(Signatures.BOUNCY_CASTLE)
        .build(key);
  }

  private static Extension extension(ASN1ObjectIdentifier id, ASN1Encodable value) {
    try {
      return Extension.create(id, false, value);
    } catch (IOException e) {
      throw new IllegalStateException("Cannot encode an extension", e);
    }
  }

  @Override
  public String toString() {
    return certificate().getSubjectX500Principal() + ", key <redacted>";
  }
}
