package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.apply;
import static dev.proxychain.identity.Calls.authenticate;
import static dev.proxychain.identity.Calls.failure;
import static dev.proxychain.identity.Calls.invite;
import static dev.proxychain.identity.Calls.inviteFrom;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA1;
import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA256;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static dev.proxychain.identity.IdentityAlgorithm.RSA_SHA1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentitySignerTest {
  private static final String UNSUPPORTED = "Signature Algorithm Not Supported";

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner signer = domain.signer(ECC_SHA256).build();

  private SigningResult sign(TextRequest request) {
    return signer.signWithoutAuthentication(request).join();
  }

  @Test
  void signsOnlyTheAuthenticatedUsersOwnAddress() {
    AuthenticatedUser alice = authenticate("alice");
    assertThat(signer.sign(invite(), alice).join()).isInstanceOf(IdentityHeaders.class);
    assertThat(signer.sign(inviteFrom("sip:carol@example.com"), alice).join())
        .isEqualTo(new Unsigned("From is not an address of the authenticated user"));
  }

  @Test
  void leavesUnsignedWhatItCannotVouchFor() {
    assertThat(
            List.of(
                TextRequest.of("CANCEL", "alice", "c"),
                inviteFrom("sip:alice@example.org"),
                inviteFrom("tel:+12155551212"),
                invite().with("y", "\"AAAA\""),
                invite().with("Contact", "<sip:second@example.com>")))
        .allSatisfy(request -> assertThat(sign(request)).isInstanceOf(Unsigned.class));
  }

  @Test
  void addsDateAndCorrectsContentLength() {
    var wrong = invite().replace("Length: " + Calls.SDP.length(), "Length: 3");
    assertThat(((IdentityHeaders) sign(wrong)).headers())
        .startsWith(
            new Header("Date", "Thu, 01 Jan 2026 00:00:00 GMT"),
            new Header("Content-Length", "" + Calls.SDP.length()))
        .endsWith(new Header("Identity-Info", "<" + TestDomain.EC_URL + ">;alg=ecc-sha256"));
  }

  @ParameterizedTest
  @CsvSource({"ECC_SHA256, 600", "ECC_SHA256, -600", "ES256, 60", "ES256, -60"})
  void checksTheSendersDate(IdentityAlgorithm algorithm, int limit) {
    IdentitySigner strict = domain.signer(algorithm).build();
    TextRequest dated = invite().with("Date", "Thu, 01 Jan 2026 00:00:00 GMT");
    clock.advance(Duration.ofSeconds(limit));
    assertThat(signed(strict, dated).headers("Date")).hasSize(1);
    clock.advance(Duration.ofSeconds(Integer.signum(limit)));
    failure(strict.signWithoutAuthentication(dated).join(), Kind.STALE_DATE);
  }

  @Test
  void refusesWhatItCannotRead() {
    failure(sign(invite().with("Date", "yesterday")), Kind.MALFORMED);
    failure(sign(invite().replace("Call-ID: ", "Call-ID: a|")), Kind.MALFORMED);
    failure(sign(invite().replace("To: ", "X-To: ")), Kind.MALFORMED);
  }

  @Test
  void stopsWhenItsCertificateExpires() {
    clock.advance(TestAuthority.LIFETIME.plusSeconds(1));
    assertThat(failure(sign(invite()), Kind.UNAVAILABLE).detail()).contains("renew");
  }

  @Test
  void signsAgainWithRsaSha1Once() {
    var willing = domain.signer(ECC_SHA1).fallBackTo(domain.key(RSA_SHA1)).build();
    var oldVerifier = domain.verifier().algorithms(List.of(RSA_SHA1)).build();
    TextRequest request = invite();
    var first = (IdentityHeaders) willing.signWithoutAuthentication(request).join();
    var refusal = refused(oldVerifier, apply(first, request), Kind.ALGORITHM_UNSUPPORTED);
    assertThat(refusal.status() + " " + refusal.reason()).isEqualTo("437 " + UNSUPPORTED);
    assertThat(first.signAgainAfter(437, "Unsupported Certificate")).isEmpty();

    var second = (IdentityHeaders) first.signAgainAfter(437, UNSUPPORTED).orElseThrow().join();

    assertThat(verified(oldVerifier, apply(second, request)).algorithm()).isEqualTo(RSA_SHA1);
    assertThat(first.signAgainAfter(437, UNSUPPORTED)).isEmpty();
    assertThat(second.signAgainAfter(437, UNSUPPORTED)).isEmpty();
  }

  @Test
  void doesNotFallBackUnlessAllowed() {
    assertThat(((IdentityHeaders) sign(invite())).signAgainAfter(437, UNSUPPORTED)).isEmpty();
  }

  @Test
  void refusesSettingsThatCannotWork() {
    var otherKey =
        SigningKey.of(ES256, TestAuthority.keyPair("P-256").getPrivate(), TestDomain.EC_URL);
    var wrongCurve = SigningKey.of(ES256, TestDomain.keys("P-384").getPrivate(), TestDomain.EC_URL);
    Map.of(
            IdentitySigner.builder(otherKey.withCertificate(domain.ec.certificate())),
            "belongs to another key",
            IdentitySigner.builder(wrongCurve),
            "P-256",
            domain.signer(RSA_SHA1).attestation(Attestation.A),
            "need ES256",
            domain.signer(ES256).attestation(Attestation.A).compactForm(),
            "no compact form",
            domain.signer(ES256).providers(Security.getProvider("SUN")),
            "None of the providers [SUN]")
        .forEach((builder, why) -> assertThatThrownBy(builder::build).hasMessageContaining(why));
  }

  @Test
  void usesTheFirstProviderThatTakesTheKey() {
    var jdk =
        domain.signer(ES256).providers(Security.getProvider("SUN"), Security.getProvider("SunEC"));
    verified(domain.verifier().build(), signed(jdk.build(), invite()));
  }

  @Test
  void signsWithAKeyThatCannotBeExtracted() {
    var token = new TokenProvider(domain.ec.key());
    var key = SigningKey.of(ES256, token.handle, TestDomain.EC_URL);
    try (var hardware =
        IdentitySigner.builder(key.withCertificate(domain.ec.certificate()))
            .providers(token)
            .clock(clock)
            .build()) {
      verified(domain.verifier().build(), signed(hardware, invite()));
    }
  }

  @Test
  void itsOwnPoolSignsConcurrentlyUntilClosed() {
    var pooled = IdentitySigner.builder(domain.key(ES256)).clock(clock).build();
    var verifier = domain.verifier().build();
    List<TextRequest> requests = IntStream.range(0, 40).mapToObj(n -> invite()).toList();
    var results = requests.stream().map(pooled::signWithoutAuthentication).toList();
    pooled.close();
    for (int n = 0; n < requests.size(); n++) {
      verified(verifier, apply(results.get(n).join(), requests.get(n)));
    }
    failure(pooled.signWithoutAuthentication(invite()).join(), Kind.UNAVAILABLE);
  }

  @ParameterizedTest
  @CsvSource({"alice, true", "Alice, false", "+12155551212, true", "1215.555.1212, false"})
  void aPassportIsNotSignedForANameThatItWouldRespell(String name, boolean signs) {
    TextRequest request = inviteFrom("sip:" + name + "@example.com");
    assertThat(domain.signer(ES256).build().sign(request, authenticate(name)).join())
        .isInstanceOf(signs ? IdentityHeaders.class : Unsigned.class);
  }
}
