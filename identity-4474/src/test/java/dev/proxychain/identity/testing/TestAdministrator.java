package dev.proxychain.identity.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.X509Codec;
import java.math.BigInteger;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A stand-in STI-PA. Two of them have the same names and URLs, and different keys. */
public final class TestAdministrator {
  public final TestAuthority root;
  public final URI crlSignerUrl;
  public final URI listSignerUrl;
  public TestAuthority crlSigner;
  public TestAuthority listSigner;
  public Duration lifetime = Duration.ofDays(1);
  public IssuingDistributionPoint scope =
      new IssuingDistributionPoint(null, false, false, null, true, false);

  private final Clock clock;
  private int crlNumber;

  public TestAdministrator(String site, Clock clock) {
    this.clock = clock;
    this.root = TestAuthority.root("STI-PA Root", clock.instant());
    this.crlSigner = root.listSigner("STI-PA CRL", KeyUsage.cRLSign, clock.instant());
    this.listSigner = root.listSigner("STI-PA CA List", KeyUsage.digitalSignature, clock.instant());
    this.crlSignerUrl = URI.create(site + "/crl-signer.crt");
    this.listSignerUrl = URI.create(site + "/list-signer.crt");
  }

  /** Returns what the signers' URLs serve. */
  public Map<URI, byte[]> signers() {
    return Map.of(
        crlSignerUrl, crlSigner.chainPem().getBytes(UTF_8),
        listSignerUrl, listSigner.chainPem().getBytes(UTF_8));
  }

  /** Returns the next CRL, in DER. */
  public byte[] crl(X509Certificate... revoked) throws Exception {
    Date now = Date.from(clock.instant());
    var list = new JcaX509v2CRLBuilder(crlSigner.certificate(), now);
    var signerName =
        new GeneralName(GeneralName.uniformResourceIdentifier, crlSignerUrl.toString());
    list.setNextUpdate(Date.from(clock.instant().plus(lifetime)))
        .addExtension(Extension.issuingDistributionPoint, true, scope)
        .addExtension(Extension.cRLNumber, false, new CRLNumber(BigInteger.valueOf(++crlNumber)))
        .addExtension(
            Extension.authorityInfoAccess,
            false,
            new AuthorityInformationAccess(AccessDescription.id_ad_caIssuers, signerName));
    for (X509Certificate certificate : revoked) {
      var issuer = X500Name.getInstance(certificate.getIssuerX500Principal().getEncoded());
      var named = new GeneralNames(new GeneralName(issuer));
      list.addCRLEntry(
          certificate.getSerialNumber(),
          now,
          new Extensions(Extension.create(Extension.certificateIssuer, true, named)));
    }
    var signer =
        new JcaContentSignerBuilder("SHA256withECDSA").setProvider(Signatures.BOUNCY_CASTLE);
    return list.build(signer.build(crlSigner.key())).getEncoded();
  }

  public byte[] caList(int sequence, List<X509Certificate> roots) throws Exception {
    String signed =
        part(Map.of("alg", "ES256", "typ", "JWT", "x5u", listSignerUrl.toString()))
            + "."
            + part(
                Map.of(
                    "version",
                    "1.0",
                    "sequence",
                    sequence,
                    "exp",
                    clock.instant().plus(lifetime).getEpochSecond(),
                    "trustList",
                    roots.stream().map(each -> X509Codec.pem(List.of(each))).toList()));
    byte[] signature =
        Signatures.signing(IdentityAlgorithm.ES256, listSigner.key(), Signatures.defaultProviders())
            .sign(signed.getBytes(UTF_8));
    return new Gson().toJson(Map.of("caList", signed + "." + base64(signature))).getBytes(UTF_8);
  }

  private static String part(Map<String, ?> members) {
    return base64(new Gson().toJson(members).getBytes(UTF_8));
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
