package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import org.junit.jupiter.api.Test;

class PassportsTest {
  @Test
  void theForwardedCallVerifies() {
    var domain = new TestDomain("example.com", new ManualClock());

    assertThat(
            Passports.signAndVerify(
                domain.signer(IdentityAlgorithm.ES256).build(), domain.verifier().build()))
        .isInstanceOfSatisfying(
            VerifiedIdentity.class,
            caller -> assertThat(caller.divertedFrom()).containsExactly("13035550100"));
  }
}
