package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.signed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever arrives, the verifier answers for the sender's fault and never reports one of its own.
 */
class DamagedRequestTest {
  private static final String AWKWARD = "<>\"\\;,=.%@:|+ \t\u00e9\u0000aA09";

  private final TestDomain domain = new TestDomain("example.com", new ManualClock());

  @ParameterizedTest
  @CsvSource({"RSA_SHA1, false", "ECC_SHA256, false", "ES256, false", "ES256, true"})
  void damageNeverChangesWhoIsVerified(IdentityAlgorithm algorithm, boolean compact) {
    var signing = domain.signer(algorithm);
    String text = signed((compact ? signing.compactForm() : signing).build(), phoneCall()).text();
    IdentityVerifier verifier = domain.verifier().build();
    var random = new Random(4474);
    for (int round = 0; round < 1000; round++) {
      String name = List.of("From", "To", "CSeq", "Date", "Contact", "Identity").get(round % 6);
      int start = text.indexOf(':', text.lastIndexOf("\n" + name)) + 1;
      int at = start + random.nextInt(text.indexOf('\r', start) - start);
      char inserted = AWKWARD.charAt(random.nextInt(AWKWARD.length()));
      String damaged = text.substring(0, at) + inserted + text.substring(at + random.nextInt(2));

      IdentityVerdict verdict = verifier.verify(new TextRequest(damaged)).join();

      if (verdict instanceof VerifiedIdentity identity) {
        assertThat(identity.telephoneNumber().orElse(identity.address()))
            .as(damaged)
            .isIn("12155551212", "sip:+12155551212@example.com;user=phone");
      } else {
        assertThat(((IdentityFailure) verdict).status())
            .as("%s%s", damaged, verdict)
            .isLessThan(500);
      }
    }
  }
}
