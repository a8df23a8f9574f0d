package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.failure;
import static dev.proxychain.identity.Calls.payloadOf;
import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static dev.proxychain.identity.IdentityAlgorithm.RSA_SHA1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Signing and verifying with no SIP message. */
class PassportApiTest {
  private static final String CALLER = "12155551212";
  private static final List<String> CALLEE = List.of("12155551213");
  private static final Passport CALL =
      Passport.shaken("+1 215-555-1212", CALLEE, new Origination(Attestation.B, "trunk-7"));

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner signer = domain.signer(ES256).build();
  private final IdentityVerifier verifier = domain.verifier().build();

  private String sign(Passport passport) {
    return ((IdentityHeaders) signer.sign(passport).join()).identity();
  }

  @Test
  void whatItSignsVerifiesWithOrWithoutARequestAndAgain() {
    String identity = sign(CALL);
    assertThat(payloadOf(identity))
        .isEqualTo(
            "{'attest':'B','dest':{'tn':['12155551213']},'iat':1767225600,"
                + "'orig':{'tn':'12155551212'},'origid':'trunk-7'}");
    verified(verifier, phoneCall().with("Identity", identity));
    for (int n = 0; n < 2; n++) {
      var caller = (VerifiedIdentity) verifier.verify(CALLER, CALLEE, List.of(identity)).join();
      assertThat(caller.attestation()).hasValue(Attestation.B);
      assertThat(caller.originationId()).hasValue("trunk-7");
    }
  }

  @Test
  void refusesAnotherCall() {
    List<String> identity = List.of(sign(CALL));
    failure(verifier.verify("12155550000", CALLEE, identity).join(), Kind.INVALID);
    failure(verifier.verify("nobody", CALLEE, identity).join(), Kind.INVALID);
    failure(verifier.verify(CALLER, List.of(), identity).join(), Kind.INVALID);
    failure(verifier.verify(CALLER, List.of("12155551213", "411"), identity).join(), Kind.INVALID);
    failure(verifier.verify(CALLER, CALLEE, List.of()).join(), Kind.MISSING);
    clock.advance(Duration.ofSeconds(61));
    failure(verifier.verify(CALLER, CALLEE, identity).join(), Kind.STALE_DATE);
  }

  @Test
  void signsAndFollowsADiversion() {
    List<String> next = List.of("12155551214");
    String div = sign(Passport.div(CALLER, "12155551213", next));
    assertThat(div).endsWith(";ppt=div");
    assertThat(payloadOf(div))
        .isEqualTo(
            "{'dest':{'tn':['12155551214']},'div':{'tn':'12155551213'},'iat':1767225600,"
                + "'orig':{'tn':'12155551212'}}");
    var caller = (VerifiedIdentity) verifier.verify(CALLER, next, List.of(div, sign(CALL))).join();
    assertThat(caller.divertedFrom()).isEqualTo(CALLEE);
    failure(verifier.verify(CALLER, next, List.of(sign(CALL))).join(), Kind.INVALID);
  }

  @Test
  void sortsSeveralCalleesOfEitherKind() {
    var callees = List.of("sip:Bob@example.com", "911", "+12155551213");
    assertThat(payloadOf(sign(Passport.of("sip:alice@example.com", callees))))
        .startsWith("{'dest':{'tn':['12155551213','911'],'uri':['sip:bob@example.com']}");
  }

  @Test
  void saysWhyItDoesNotSign() {
    failure(signer.sign(Passport.of("12x", CALLEE)).join(), Kind.MALFORMED);
    failure(signer.sign(Passport.of(CALLER, List.of())).join(), Kind.MALFORMED);
    failure(signer.sign(CALL.issuedAt(clock.instant().plusSeconds(61))).join(), Kind.STALE_DATE);
    failure(domain.signer(RSA_SHA1).build().sign(CALL).join(), Kind.UNAVAILABLE);
    assertThat(signer.sign(Passport.of("sip:alice@example.org", CALLEE)).join())
        .isInstanceOf(SigningResult.Unsigned.class);
    assertThatThrownBy(() -> new Origination(Attestation.A, "a\r\nb"))
        .hasMessageContaining("origid");
  }

  @Test
  void aKeyIsReplacedOnlyByOneThatFits() {
    URI renewed = URI.create("https://certs.example.com/renewed.pem");
    assertThatThrownBy(() -> signer.replaceKey(domain.key(RSA_SHA1)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(sign(CALL)).contains(TestDomain.EC_URL.toString());
    signer.replaceKey(SigningKey.of(ES256, domain.ec.key(), renewed));
    var knowing = domain.verifier().preload(renewed, domain.ec.chain()).build();
    assertThat(sign(CALL)).contains(renewed.toString());
    verified(knowing, phoneCall().with("Identity", sign(CALL)));
  }
}
