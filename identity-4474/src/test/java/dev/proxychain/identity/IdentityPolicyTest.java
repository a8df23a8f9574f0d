package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.failure;
import static dev.proxychain.identity.Calls.inviteFrom;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA256;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityPolicyTest {
  private static final IdentityFailure UNSIGNED = new IdentityFailure(Kind.MISSING, "");
  private static final IdentityFailure FORGED = new IdentityFailure(Kind.INVALID, "");
  private static final IdentityFailure BUSY = new IdentityFailure(Kind.UNAVAILABLE, "");

  private final TestDomain domain = new TestDomain("pbx.example.com", new ManualClock());

  private VerifiedIdentity caller(IdentitySigner.Builder signer, String uri) {
    return verified(domain.verifier().build(), signed(signer.build(), inviteFrom(uri)));
  }

  @Test
  void strictnessDecidesWhichFailuresPass() {
    assertThat(IdentityPolicy.require().refusal(UNSIGNED)).hasValue(UNSIGNED);
    assertThat(IdentityPolicy.rejectInvalid().refusal(UNSIGNED)).isEmpty();
    assertThat(IdentityPolicy.rejectInvalid().refusal(FORGED)).hasValue(FORGED);
    assertThat(IdentityPolicy.rejectInvalid().refusal(BUSY)).hasValue(BUSY);
    assertThat(IdentityPolicy.markOnly().refusal(FORGED)).isEmpty();
    assertThat(IdentityPolicy.markOnly().allowOnly(List.of("a.example")).refusal(UNSIGNED))
        .hasValue(UNSIGNED);
  }

  @ParameterizedTest
  @CsvSource({
    "PBX.example.com., true",
    "example.com, true",
    "spc:1234, true",
    "ample.com, false",
    "a.pbx.example.com, false",
    "spc:123, false"
  })
  void listsMatchDomainsTheirSubdomainsAndProviders(String entry, boolean matches) {
    VerifiedIdentity alice = caller(domain.signer(ECC_SHA256), "sip:alice@pbx.example.com");
    IdentityPolicy policy = IdentityPolicy.markOnly();
    assertThat(policy.allowOnly(List.of(entry)).refusal(alice).isEmpty()).isEqualTo(matches);
    assertThat(policy.deny(List.of(entry)).refusal(alice).isPresent()).isEqualTo(matches);
    failure(
        policy.allowOnly(List.of(entry)).deny(List.of(entry)).refusal(alice).get(), Kind.BLOCKED);
  }

  @Test
  void theUnsignedHostOfANumberIsNotOnTheAllowList() {
    VerifiedIdentity number = caller(domain.signer(ES256), "sip:+12155551212@bank.example");
    assertThat(IdentityPolicy.require().allowOnly(List.of("bank.example")).refusal(number))
        .isPresent();
    assertThatThrownBy(() -> IdentityPolicy.require().deny(List.of("*.example")))
        .hasMessageContaining("neither a domain");
  }

  @Test
  void onlyAFullyVouchedNumberIsMarkedAsPassed() {
    String uri = "sip:+12155551212@pbx.example.com";
    IdentityPolicy policy = IdentityPolicy.markOnly();
    VerifiedIdentity full = caller(domain.signer(ES256).attestation(Attestation.A), uri);
    assertThat(policy.mark(uri, full)).isEqualTo(uri + ";verstat=TN-Validation-Passed");
    assertThat(policy.mark("tel:+1-215-555-1212", full)).endsWith("Passed");
    assertThat(policy.mark(uri + ";verstat=TN-Validation-Passed", FORGED))
        .isEqualTo(uri + ";verstat=TN-Validation-Failed");
    assertThat(
            List.of(
                policy.mark("tel:+12155550000", full),
                policy.mark("12155551212", full),
                policy.mark(uri, caller(domain.signer(ES256).attestation(Attestation.B), uri)),
                policy.mark(uri, caller(domain.signer(ECC_SHA256), uri)),
                policy.mark(
                    "sip:911@pbx.example.com",
                    caller(domain.signer(ES256), "sip:911@pbx.example.com")),
                policy.mark(uri, UNSIGNED),
                policy.mark(uri, BUSY)))
        .allMatch(marked -> marked.endsWith(";verstat=No-TN-Validation"));
  }

  @Test
  void requiringLeavesAnRfc4474SignatureIntact() {
    String uri = "sip:alice@pbx.example.com";
    VerifiedIdentity alice = caller(domain.signer(ECC_SHA256), uri);
    assertThat(IdentityPolicy.require().mark(uri, alice)).isEqualTo(uri);
    assertThat(IdentityPolicy.rejectInvalid().mark(uri, alice)).endsWith("No-TN-Validation");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sip:+1;verstat=TN-Validation-Passed@h;user=phone",
        "sip:+1@h;VERSTAT=a;user=phone;verstat",
        "sip:+1@h;user=phone;%76erstat=TN-Validation-Passed"
      })
  void verstatIsRemovedWhereverItStands(String uri) {
    assertThat(IdentityPolicy.withoutVerstat(uri)).isEqualTo("sip:+1@h;user=phone");
  }
}
