package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.invite;
import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA256;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplayTest {
  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner passports = domain.signer(ES256).build();
  private final IdentityVerifier verifier = domain.verifier().build();

  @ParameterizedTest
  @EnumSource(names = {"ECC_SHA1", "ES256"})
  void retransmissionsAndForksPassButLateCopiesDoNot(IdentityAlgorithm algorithm) {
    TextRequest request = signed(domain.signer(algorithm).build(), invite());
    verified(verifier, request);
    clock.advance(Duration.ofSeconds(32));
    verified(verifier, request);
    verified(
        verifier, request.replace("z9hG4bK", "z9hG4bKfork").replace(" sip:bob@", " sip:desk@"));
    refused(verifier, request.replace("tag=a1", "tag=a2"), Kind.REPLAYED);
    clock.advance(Duration.ofSeconds(1));
    assertThat(refused(verifier, request, Kind.REPLAYED).status()).isEqualTo(403);
  }

  @Test
  void aPassportCannotMoveToAnotherCallEvenWithItsSignatureMirrored() {
    TextRequest request = signed(passports, phoneCall());
    String signature = request.headers("Identity").get(0).split("[.;]", 4)[2];
    byte[] bytes = Base64.getUrlDecoder().decode(signature);
    BigInteger order = CustomNamedCurves.getByName("secp256r1").getN();
    BigIntegers.asUnsignedByteArray(
        order.subtract(new BigInteger(1, bytes, 32, 32)), bytes, 32, 32);
    String mirrored = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    verified(verifier, request);
    TextRequest pasted = request.replace("Call-ID: ", "Call-ID: other");
    refused(verifier, pasted, Kind.REPLAYED);
    refused(verifier, request.replace("CSeq: 1", "CSeq: 2"), Kind.REPLAYED);
    refused(verifier, request.replace("INVITE", "MESSAGE"), Kind.REPLAYED);
    refused(verifier, request.replace("5070>", "5071>"), Kind.REPLAYED);
    refused(verifier, pasted.replace(signature, mirrored), Kind.REPLAYED);
  }

  @Test
  void everySignatureOfARequestIsSpent() {
    TextRequest once = signed(passports, phoneCall());
    TextRequest twice = signed(passports, once);
    verified(verifier, twice);
    String first = "Identity: " + once.headers("Identity").get(0) + "\r\n";
    refused(verifier, twice.replace(first, "").replace("tag=a1", "tag=a2"), Kind.REPLAYED);
  }

  @Test
  void twoCallsInOneSecondAreNoReplay() {
    verified(verifier, signed(passports, phoneCall()));
    verified(verifier, signed(passports, phoneCall()));
  }

  @Test
  void aForgeryDoesNotSpendTheGenuineRequest() {
    TextRequest request = signed(domain.signer(ECC_SHA256).build(), invite());
    refused(verifier, request.replace("tag=a1", "tag=a2").replace("sha256", "sha1"), Kind.INVALID);
    verified(verifier, request);
  }

  @Test
  void aFullTableStillRefusesEveryReplayAndAcceptsNewCalls() {
    var small = domain.verifier().replayCapacity(16).build();
    List<TextRequest> seen = new ArrayList<>();
    for (int n = 0; n < 40; n++) {
      clock.advance(Duration.ofSeconds(1));
      seen.add(signed(passports, phoneCall()));
      verified(small, seen.get(n));
    }
    for (int n = 0; n < seen.size(); n++) {
      Kind kind = n < seen.size() - 16 ? Kind.STALE_DATE : Kind.REPLAYED;
      refused(small, seen.get(n).replace("tag=a1", "tag=a2"), kind);
    }
  }
}
