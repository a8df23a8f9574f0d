package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.between;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.retargeted;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Header;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShakenVerifyingTest {
  private static final String ALICE = "+12025550100";
  private static final String BOB = "+12025550101";
  private static final String CAROL = "+12025550102";
  private static final String DAVE = "+12025550103";
  private static final URI OTHER_URL = URI.create("https://certs.example.org/other.pem");
  private static final String PARTIES =
      "'dest':{'tn':['12025550101']},'iat':1767225600,'orig':{'tn':'12025550100'}";

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  // Another carrier, whose certificate covers only Alice's and Bob's numbers.
  private final TestAuthority other =
      domain.root.issue(
          "example.org",
          TestAuthority.keyPair("P-256"),
          clock.instant(),
          TestAuthority.numbers(
              new TnAuthList(List.of("9999"), List.of(new TnAuthList.Range("12025550100", 2)))));
  private final IdentitySigner signer = domain.signer(ES256).attestation(Attestation.A).build();
  private final IdentitySigner otherSigner =
      IdentitySigner.builder(SigningKey.of(ES256, other.key(), OTHER_URL))
          .clock(clock)
          .executor(Runnable::run)
          .build();
  private final IdentityVerifier carrier = verifier().shakenRules().build();

  private IdentityVerifier.Builder verifier() {
    return domain.verifier().preload(OTHER_URL, other.chain());
  }

  private static String token(IdentitySigner by, Passport passport) {
    return ((IdentityHeaders) by.sign(passport).join()).identity();
  }

  private static String shaken(IdentitySigner by, Attestation level) {
    return token(by, Passport.shaken(ALICE, List.of(BOB), new Origination(level, "id-" + level)));
  }

  private String div(String from, String to) {
    return token(signer, Passport.div(ALICE, from, List.of(to)));
  }

  private static TextRequest carrying(TextRequest call, String... identities) {
    for (String identity : identities) {
      call = call.with("Identity", identity);
    }
    return call;
  }

  @Test
  void aRetryInTheSameCallIsNoReplay() {
    IdentityVerifier verifier = verifier().build();
    TextRequest call = signed(signer, between(ALICE, BOB));
    verified(verifier, call);
    verified(verifier, call.replace("CSeq: 1", "CSeq: 2"));
    refused(verifier, call.replace("Call-ID: ", "Call-ID: next"), Kind.REPLAYED);
  }

  @Test
  void byShakensRulesAHeaderComesAgainInAnyCallToTheSameTarget() {
    for (String target : List.of(BOB, "bob")) {
      TextRequest call = retargeted(signed(signer, between(ALICE, BOB)), target);
      TextRequest nextRoute =
          call.replace("Call-ID: ", "Call-ID: next").replace("tag=a1", "tag=a2");
      verified(carrier, call);
      clock.advance(Duration.ofSeconds(40));
      verified(carrier, nextRoute);
      refused(carrier, retargeted(nextRoute, CAROL), Kind.INVALID);
      refused(carrier, retargeted(nextRoute, "100"), Kind.INVALID);
      clock.advance(Duration.ofSeconds(21));
      refused(carrier, nextRoute, Kind.STALE_DATE);
    }
  }

  @Test
  void aHeaderForOneNameForksButDoesNotMoveToAnother() {
    TextRequest call = retargeted(signed(signer, between(ALICE, BOB)), "desk");
    verified(carrier, call);
    verified(carrier, retargeted(call, "mobile"));
    refused(carrier, retargeted(call, "carol").replace("tag=a1", "tag=a2"), Kind.REPLAYED);
  }

  @Test
  void onlyShakensRulesBindTheRequestUri() {
    TextRequest moved = retargeted(signed(signer, between(ALICE, BOB)), CAROL);
    verified(verifier().build(), moved);
    refused(carrier, moved, Kind.INVALID);
    refused(
        carrier,
        retargeted(carrying(between(ALICE, CAROL), shaken(signer, Attestation.A)), BOB),
        Kind.INVALID);
  }

  @Test
  void followsAChainOfDiversionsInAnyOrderWhateverToSays() {
    var identities =
        new ArrayList<>(List.of(shaken(signer, Attestation.B), div(BOB, CAROL), div(CAROL, DAVE)));
    for (int turn = 0; turn < 3; turn++) {
      Collections.rotate(identities, 1);
      for (String to : List.of(BOB, DAVE)) {
        TextRequest call =
            carrying(retargeted(between(ALICE, to), DAVE), identities.toArray(String[]::new));
        for (IdentityVerifier verifier : List.of(carrier, verifier().build())) {
          VerifiedIdentity caller = verified(verifier, call);
          assertThat(caller.attestation()).hasValue(Attestation.B);
          assertThat(caller.divertedFrom()).containsExactly("12025550101", "12025550102");
        }
      }
    }
  }

  @Test
  void aCallThatIsForwardedBackIsNoReplayUntilItsDiversionComesAgain() {
    IdentityVerifier verifier = verifier().build();
    String original = shaken(signer, Attestation.A);
    String diversion = div(BOB, CAROL);
    verified(verifier, carrying(between(ALICE, BOB), original));
    verified(verifier, carrying(between(ALICE, CAROL), original, diversion));
    refused(verifier, carrying(between(ALICE, CAROL), original, diversion), Kind.REPLAYED);

    String unseen = shaken(signer, Attestation.A);
    verified(verifier, carrying(between(ALICE, CAROL), unseen, div(BOB, CAROL)));
    refused(verifier, carrying(between(ALICE, BOB), unseen), Kind.REPLAYED);
  }

  @Test
  void refusesAChainWithAWeakLink() {
    String stale = div(CAROL, DAVE);
    clock.advance(Duration.ofSeconds(61));
    TextRequest call =
        carrying(
            retargeted(between(ALICE, BOB), DAVE), shaken(signer, Attestation.A), div(BOB, CAROL));
    String good = div(CAROL, DAVE);
    for (String last :
        List.of(
            stale,
            div(ALICE, DAVE),
            div(CAROL, BOB),
            token(signer, Passport.div(BOB, CAROL, List.of(DAVE))),
            token(otherSigner, Passport.div(ALICE, CAROL, List.of(DAVE))),
            good.substring(0, good.lastIndexOf('.', good.indexOf(';')))
                + stale.substring(stale.lastIndexOf('.', stale.indexOf(';'))))) {
      refused(carrier, carrying(call, last), Kind.INVALID);
    }
    verified(carrier, carrying(call, good));
    refused(carrier, carrying(between(ALICE, DAVE), good), Kind.UNSUPPORTED_PASSPORT);
  }

  @Test
  void aDiverterNeedsAuthorityOverItsOwnNumberAndNotTheCallers() {
    String original =
        token(signer, Passport.shaken(DAVE, List.of(BOB), Origination.of(Attestation.A)));
    String diversion = token(otherSigner, Passport.div(DAVE, BOB, List.of(CAROL)));
    verified(carrier, carrying(between(DAVE, CAROL), original, diversion));
  }

  @Test
  void theOrderOfHeadersChangesNeitherTheVerdictNorTheLists() {
    String full = shaken(signer, Attestation.A);
    String gateway = shaken(otherSigner, Attestation.C);
    String plain = token(signer, Passport.of(ALICE, List.of(BOB)));
    IdentityPolicy policy = IdentityPolicy.require();
    for (String[] order : new String[][] {{full, gateway, plain}, {plain, gateway, full}}) {
      VerifiedIdentity caller = verified(carrier, carrying(between(ALICE, BOB), order));
      assertThat(caller.attestation()).hasValue(Attestation.C);
      assertThat(caller.serviceProviderCode()).hasValue("9999");
      for (String code : List.of("spc:1234", "spc:9999")) {
        assertThat(policy.deny(List.of(code)).refusal(caller)).isPresent();
        assertThat(policy.allowOnly(List.of(code)).refusal(caller)).isEmpty();
      }
    }
    String unknown = full.replace(";info=", ";link=");
    refused(carrier, carrying(between(ALICE, BOB), unknown, "broken"), Kind.INVALID);
    refused(carrier, carrying(between(ALICE, BOB), "broken", unknown), Kind.INVALID);
  }

  @Test
  void readsNationalSpellingsOnEitherSide() {
    IdentityVerifier national =
        verifier()
            .shakenRules()
            .numberPlan(digits -> digits.length() == 10 ? "1" + digits : digits)
            .build();
    TextRequest spelled =
        carrying(between("2025550100", "2025550101"), shaken(signer, Attestation.A))
            .with("P-Asserted-Identity", "<tel:" + ALICE + ">");
    assertThat(IdentityPolicy.markOnly().mark("tel:2025550100", verified(national, spelled)))
        .endsWith("TN-Validation-Passed");

    TextRequest signedAsDialled = signed(signer, between("2025550100", "2025550101"));
    verified(national, signedAsDialled.replace("sip:2025550101", "sip:" + BOB));
    // Those digits are also a number in Egypt, whose signer says nothing of the American one.
    refused(national, signedAsDialled.replace("sip:2025550100", "sip:" + ALICE), Kind.INVALID);
  }

  @Test
  void passesOnItsOwnFindingsInPlaceOfTheSenders() throws MalformedException {
    IdentityPolicy policy = IdentityPolicy.markOnly();
    TextRequest forged =
        between(ALICE, BOB)
            .with("Attestation-Info", "A")
            .with("P-Attestation-Indicator", "A")
            .with("Reason", "stir ;cause=436, Q.850;cause=16");
    TextRequest call = carrying(forged, shaken(signer, Attestation.B));
    assertThat(VerdictHeaders.of(call, policy, verified(carrier, call), true))
        .containsEntry("Attestation-Info", List.of("B"))
        .containsEntry("Origination-Id", List.of("id-B"))
        .containsEntry("P-Attestation-Indicator", List.of())
        .containsEntry("Reason", List.of("Q.850;cause=16"));

    IdentityFailure missing = refused(carrier, forged, Kind.MISSING);
    assertThat(VerdictHeaders.of(forged, policy, missing, false))
        .containsEntry("Attestation-Info", List.of());
    assertThat(VerdictHeaders.of(forged, policy, missing, true))
        .doesNotContainKey("Attestation-Info");
    assertThat(IdentityPolicy.headers(missing)).isEmpty();
    assertThat(IdentityPolicy.headers(refused(carrier, retargeted(call, CAROL), Kind.INVALID)))
        .containsExactly(new Header("Reason", "STIR;cause=438;text=\"Invalid Identity Header\""));
  }

  @Test
  void noPolicyRefusesAnEmergencyCall() {
    IdentityPolicy policy =
        IdentityPolicy.require().allowOnly(List.of("spc:1")).emergencyNumbers(List.of("999"));
    for (String number : List.of("911", "112", "999")) {
      TextRequest call = between(ALICE, number);
      IdentityVerdict verdict = carrier.verify(call).join();
      assertThat(policy.refusal(call, verdict)).isEmpty();
      assertThat(policy.refusal(retargeted(call, BOB), verdict)).isPresent();
    }
  }

  @Test
  void aPriorityStandsOnlyAsFarAsItIsSigned() {
    String granted = domain.passport("rph", "{" + PARTIES + ",'rph':{'auth':['ETS.0','wps.0']}}");
    TextRequest unproved =
        carrying(between(ALICE, BOB), shaken(signer, Attestation.A))
            .with("Resource-Priority", "ets.0, WPS.0");
    TextRequest call = carrying(unproved, granted);
    VerifiedIdentity caller = verified(carrier, call);
    assertThat(caller.resourcePriorities()).containsExactly("ets.0", "wps.0");

    IdentityPolicy anySigner = IdentityPolicy.require().signedPriority(List.of());
    IdentityPolicy listed = IdentityPolicy.require().signedPriority(List.of("spc:1234"));
    assertThat(anySigner.keepsPriority(call, caller)).isTrue();
    assertThat(listed.keepsPriority(call, caller)).isTrue();
    assertThat(listed.signedPriority(List.of("spc:9999")).keepsPriority(call, caller)).isFalse();
    assertThat(anySigner.keepsPriority(call.with("Resource-Priority", "ets.1"), caller)).isFalse();
    assertThat(anySigner.keepsPriority(unproved, verified(carrier, unproved))).isTrue();
    assertThat(listed.keepsPriority(unproved, verified(carrier, unproved))).isFalse();

    TextRequest pasted =
        carrying(
            unproved,
            domain.passport(
                "rph",
                "{" + PARTIES.replace("0101", "0102") + ",'rph':{'auth':['ets.0','wps.0']}}"));
    assertThat(anySigner.keepsPriority(pasted, verified(carrier, pasted))).isFalse();
    assertThat(IdentityPolicy.require().keepsPriority(pasted, verified(carrier, pasted))).isTrue();
  }

  @Test
  void aNameCountsOnlyFromTheCallersOwnSigner() {
    String name = PARTIES + ",'rcd':{'nam':'Acme Dental'}}";
    TextRequest call = carrying(between(ALICE, BOB), shaken(signer, Attestation.A));
    String inShaken = domain.passport("shaken", "{'attest':'A','origid':'1'," + name);
    assertThat(verified(carrier, carrying(between(ALICE, BOB), inShaken)).callerName())
        .hasValue("Acme Dental");
    assertThat(verified(carrier, carrying(call, domain.passport("rcd", "{" + name))).callerName())
        .hasValue("Acme Dental");
    for (String unfit :
        List.of(
            domain.passport("rcd", "{'iss':'Names Inc'," + name),
            domain.passport("rcd", "{" + name.replace("0100", "0102")),
            domain.passport("rcd", "{" + name.replace(" ", "\\r\\n")),
            domain.passport("rph", "{" + name))) {
      assertThat(verified(carrier, carrying(call, unfit)).callerName()).isEmpty();
    }
  }
}
