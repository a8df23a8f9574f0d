package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.authenticate;
import static dev.proxychain.identity.Calls.between;
import static dev.proxychain.identity.Calls.failure;
import static dev.proxychain.identity.Calls.payloadOf;
import static dev.proxychain.identity.Calls.retargeted;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShakenSigningTest {
  private static final String ALICE = "+12025550100";
  private static final String BOB = "+12025550101";
  private static final String CAROL = "+12025550102";
  private static final String ASSERTED = "P-Asserted-Identity";

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner signer = shaken().build();
  private final IdentityVerifier verifier = domain.verifier().shakenRules().build();

  private IdentitySigner.Builder shaken() {
    return domain.signer(ES256).attestation(Attestation.A);
  }

  private static String claims(CompletableFuture<SigningResult> result) {
    assertThat(result.join()).isInstanceOf(IdentityHeaders.class);
    return payloadOf(((IdentityHeaders) result.join()).identity());
  }

  private static TextRequest withheld(String asserted) {
    return between("anonymous", BOB)
        .replace("anonymous@example.com", "anonymous@anonymous.invalid")
        .with(ASSERTED, asserted);
  }

  @Test
  void signsAWithheldNumberOnlyForItsOwner() {
    TextRequest call = withheld("<sip:alice@example.com>, <sip:" + ALICE + "@example.com>");
    assertThat(verified(verifier, signed(signer, call)).telephoneNumber()).hasValue("12025550100");
    assertThat(claims(signer.sign(call, authenticate(ALICE))))
        .contains("'orig':{'tn':'12025550100'}");
    assertThat(signer.sign(call, authenticate(CAROL)).join()).isInstanceOf(Unsigned.class);
  }

  @Test
  void anUnreadableAssertionLeavesFromToSign() {
    assertThat(claims(signer.signWithoutAuthentication(between(ALICE, BOB).with(ASSERTED, "<"))))
        .contains("'orig':{'tn':'12025550100'}");
  }

  @ParameterizedTest
  @CsvSource({"911, 911", "*67, *67", "+3310000123456789, 3310000123456789"})
  void aShortCodeOrALongNumberIsATn(String dialled, String tn) {
    TextRequest call = signed(signer, between(ALICE, dialled));
    assertThat(payloadOf(call.headers("Identity").get(0))).contains("'dest':{'tn':['" + tn + "']}");
    verified(verifier, call);
  }

  @Test
  void aPlainPassportHasOnlyAnEmergencyNumberAsAShortTn() {
    IdentitySigner plain = domain.signer(ES256).build();
    assertThat(claims(plain.signWithoutAuthentication(between(ALICE, "911"))))
        .contains("{'tn':['911']}");
    assertThat(claims(plain.signWithoutAuthentication(between(ALICE, "100"))))
        .contains("{'uri':['sip:100@example.com']}");
  }

  @Test
  void aCallerOfSixteenDigitsIsANumberToo() {
    assertThat(
            verified(verifier, signed(signer, between("+3310000123456789", BOB))).telephoneNumber())
        .hasValue("3310000123456789");
  }

  @Test
  void namesTheRequestUriBesideAnotherTo() {
    TextRequest call = signed(signer, retargeted(between(ALICE, CAROL), BOB));
    assertThat(payloadOf(call.headers("Identity").get(0)))
        .contains("{'tn':['12025550101','12025550102']}");
    verified(verifier, call);
  }

  @Test
  void takesAttestationAndOrigidForEachCall() {
    AuthenticatedUser alice = authenticate(ALICE);
    var partial = new Origination(Attestation.B, "desk-4");
    IdentitySigner plain = domain.signer(ES256).build();
    assertThat(claims(plain.sign(between(CAROL, BOB), alice, partial)))
        .contains("'attest':'B'", "'origid':'desk-4'", "'orig':{'tn':'12025550102'}");
    assertThat(claims(plain.sign(between(ALICE, BOB), alice, Origination.of(Attestation.A))))
        .contains("'attest':'A'");
    assertThat(plain.sign(between(CAROL, BOB), alice, Origination.of(Attestation.A)).join())
        .isInstanceOf(Unsigned.class);
  }

  @Test
  void aTrustedSenderCanLowerItsAttestationAndNeverRaiseIt() {
    TextRequest call = between(ALICE, BOB).with("Origination-Id", "trunk-9");
    assertThat(claims(signer.signWithoutAuthentication(call.with("P-Attestation-Indicator", "C"))))
        .contains("'attest':'C'", "'origid':'trunk-9'");
    IdentitySigner partial = shaken().attestation(Attestation.B).build();
    assertThat(claims(partial.signWithoutAuthentication(call.with("Attestation-Info", "A"))))
        .contains("'attest':'B'");
    assertThat(claims(signer.sign(call, authenticate(ALICE)))).doesNotContain("trunk-9");
  }

  @Test
  void aSignedCallIsNotSignedAgain() {
    TextRequest call = signed(shaken().attestation(Attestation.C).build(), between(ALICE, BOB));
    for (TextRequest form :
        List.of(call, call.replace(";ppt=shaken", ""), retargeted(call, "2025550101"))) {
      assertThat(signer.signWithoutAuthentication(form).join()).isInstanceOf(Unsigned.class);
      assertThat(signer.sign(form, authenticate(ALICE)).join()).isInstanceOf(Unsigned.class);
    }
  }

  @Test
  void onlyTheCalleeGetsADivForACallThatItForwards() {
    TextRequest forwarded = retargeted(signed(signer, between(ALICE, BOB)), CAROL);
    clock.advance(Duration.ofSeconds(20));
    assertThat(claims(signer.sign(forwarded, authenticate(BOB))))
        .isEqualTo(
            "{'dest':{'tn':['12025550102']},'div':{'tn':'12025550101'},'iat':1767225600,"
                + "'orig':{'tn':'12025550100'}}");
    assertThat(signer.sign(forwarded, authenticate(CAROL)).join()).isInstanceOf(Unsigned.class);
    assertThat(signer.signWithoutAuthentication(forwarded, Origination.of(Attestation.C)).join())
        .isInstanceOf(Unsigned.class);
  }

  @Test
  void signsADiversionOnlyFromTheNumberThatWasSignedLast() {
    TextRequest call = signed(signer, between(ALICE, BOB));
    assertThat(claims(signer.signDiversion(call, "tel:" + CAROL)))
        .contains("'dest':{'tn':['12025550102']},'div':{'tn':'12025550101'}");
    assertThat(
            List.of(
                signer.signDiversion(between(ALICE, BOB), "tel:" + CAROL),
                signer.signDiversion(call, "sip:2025550101@192.0.2.1"),
                signer.signDiversion(call, "sip:desk@192.0.2.1"),
                signer.signDiversion(retargeted(call, "+12025550199"), "tel:" + CAROL)))
        .allSatisfy(result -> assertThat(result.join()).isInstanceOf(Unsigned.class));
  }

  @Test
  void mediaKeysCanBeLeftOut() {
    TextRequest call =
        Calls.withBody(TextRequest.of("INVITE", ALICE, "dtls"), "a=fingerprint:sha-256 4A:AD\r\n");
    assertThat(claims(signer.signWithoutAuthentication(call))).contains("mky");
    verified(verifier, signed(shaken().withoutMediaKeys().build(), call).replace("4A:AD", "4A:AE"));
  }

  @Test
  void anEmergencyCallGoesUnsignedWhenSigningFails() {
    IdentitySigner british = shaken().emergencyNumbers(List.of("999")).build();
    IdentitySigner lenient = shaken().unsignedOnFailure().build();
    IdentitySigner closed = IdentitySigner.builder(domain.key(ES256)).clock(clock).build();
    closed.close();
    TextRequest sos =
        between(ALICE, BOB)
            .replace("INVITE sip:" + BOB + "@example.com", "INVITE urn:service:sos.fire");
    assertThat(closed.signWithoutAuthentication(sos).join()).isInstanceOf(Unsigned.class);
    clock.advance(TestAuthority.LIFETIME.plusSeconds(1));
    assertThat(
            List.of(
                signer.signWithoutAuthentication(between(ALICE, "911")),
                signer.signWithoutAuthentication(between(ALICE, "112").with("Date", "never")),
                british.signWithoutAuthentication(between(ALICE, "999")),
                lenient.signWithoutAuthentication(between(ALICE, BOB))))
        .allSatisfy(result -> assertThat(result.join()).isInstanceOf(Unsigned.class));
    failure(signer.signWithoutAuthentication(between(ALICE, "999")).join(), Kind.UNAVAILABLE);
    failure(
        signer.signWithoutAuthentication(retargeted(between(ALICE, "911"), BOB)).join(),
        Kind.UNAVAILABLE);
  }
}
