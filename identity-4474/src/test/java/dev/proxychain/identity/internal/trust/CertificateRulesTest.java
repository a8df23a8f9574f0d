package dev.proxychain.identity.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Header;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Certificates and CRLs that {@link TestAuthority} would never make. */
class CertificateRulesTest {
  private final ManualClock clock = new ManualClock();
  private final Instant now = clock.instant();
  private final TestDomain domain = new TestDomain("example.com", clock);

  private ContentSigner byRoot(String algorithm) throws OperatorCreationException {
    return new JcaContentSignerBuilder(algorithm)
        .setProvider(Signatures.BOUNCY_CASTLE)
        .build(domain.root.key());
  }

  private String verdictWith(List<X509Certificate> chain) {
    TextRequest request = TextRequest.of("INVITE", "alice", "call");
    SigningResult signed =
        domain.signer(IdentityAlgorithm.ES256).build().signWithoutAuthentication(request).join();
    for (Header header : ((IdentityHeaders) signed).headers()) {
      request = request.with(header.name(), header.value());
    }
    IdentityVerifier verifier = domain.verifier().preload(TestDomain.EC_URL, chain).build();
    return verifier.verify(request).join() instanceof IdentityFailure failure
        ? failure.detail()
        : "verified";
  }

  @ParameterizedTest
  @CsvSource({
    "SHA256withECDSA, true, verified",
    "SHA1withECDSA, true, too weak",
    "SHA256withECDSA, false, lacks digitalSignature"
  })
  void hashAndKeyUsageCount(String algorithm, boolean maySign, String verdict) throws Exception {
    var leaf =
        new JcaX509v3CertificateBuilder(
                domain.root.certificate(),
                BigInteger.ONE,
                Date.from(now.minusSeconds(60)),
                Date.from(now.plusSeconds(60)),
                new X500Name("CN=example.com"),
                TestDomain.keys("P-256").getPublic())
            .addExtension(
                Extension.keyUsage,
                true,
                new KeyUsage(maySign ? KeyUsage.digitalSignature : KeyUsage.keyAgreement));

    assertThat(verdictWith(X509Codec.certificates(leaf.build(byRoot(algorithm)).getEncoded())))
        .contains(verdict);
  }

  @Test
  void es256TakesNoOtherCurve() {
    TestAuthority leaf = domain.root.issue("example.com", TestDomain.keys("P-384"), now);

    assertThat(verdictWith(leaf.chain())).contains("needs a key on the curve P-256");
  }

  @Test
  void staleListOfAnotherIssuerCountsOnlyIfItIsIndirect() throws Exception {
    List<X509Certificate> path = domain.ec.chain();

    assertThat(staleList(false).clear(path, now.getEpochSecond())).isEqualTo(Long.MAX_VALUE);
    assertThatThrownBy(() -> staleList(true).clear(path, now.getEpochSecond()))
        .hasMessageContaining("past its next update");
  }

  private Revocations staleList(boolean indirect) throws Exception {
    var list = new X509v2CRLBuilder(new X500Name("CN=Another"), Date.from(now.minusSeconds(60)));
    list.setNextUpdate(Date.from(now.minusSeconds(1)));
    list.addExtension(
        Extension.issuingDistributionPoint,
        true,
        new IssuingDistributionPoint(null, true, false, null, indirect, false));
    return new Revocations(
        X509Codec.revocationLists(list.build(byRoot("SHA256withECDSA")).getEncoded()));
  }

  @Test
  void rangeHasItsCountOfNumbersAndOnlyDigits() {
    var range = new TnAuthList.Range("0100", 10);

    assertThat(List.of("0099", "0100", "0109", "0110", "+105"))
        .filteredOn(range::includes)
        .containsExactly("0100", "0109");
  }

  @Test
  void mailDomainIsNoPermittedCallersDomain() throws Exception {
    GeneralSubtree[] permitted = {
      new GeneralSubtree(new GeneralName(GeneralName.dNSName, "sip.example")),
      new GeneralSubtree(new GeneralName(GeneralName.rfc822Name, "mail.example"))
    };
    var names =
        Extension.create(Extension.nameConstraints, true, new NameConstraints(permitted, null));

    DomainConstraint constraint =
        DomainConstraint.of(domain.root.intermediate("Issuing", now, names).chain()).get(0);

    assertThat(List.of("sip.example", "mail.example"))
        .filteredOn(constraint::permits)
        .containsExactly("sip.example");
  }

  @Test
  void finalDotEscapesNoExclusion() {
    var constraint = new DomainConstraint(List.of(), List.of("bank.example"));

    assertThat(constraint.permits("bank.example.")).isFalse();
    assertThat(constraint.permits("shop.example.")).isTrue();
  }
}
