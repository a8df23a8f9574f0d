package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.invite;
import static dev.proxychain.identity.Calls.inviteFrom;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Rfc4474Headers;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class Rfc4474Test {
  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner signer = domain.signer(ECC_SHA256).build();
  private final IdentityVerifier verifier = domain.verifier().build();

  @ParameterizedTest
  @EnumSource(IdentityAlgorithm.class)
  void everyAlgorithmVerifies(IdentityAlgorithm algorithm) {
    var identity = verified(verifier, signed(domain.signer(algorithm).build(), invite()));
    assertThat(identity.algorithm()).isEqualTo(algorithm);
    assertThat(identity.address()).isEqualTo("sip:alice@example.com");
    assertThat(identity.domain()).hasValue("example.com");
    assertThat(identity.signedAt()).isEqualTo(clock.instant());
  }

  @Test
  void digestStringHasBareAddressesAndNoLeadingZeros() throws Exception {
    TextRequest request =
        TextRequest.of("BYE", "alice", "c1")
            .replace("To: <sip:bob@example.com>", "t: sip:bob@example.com;tag=9")
            .replace("Contact: <sip:alice@127.0.0.1:5070>", "m: \"A, <b>\" <sip:a@h;lr>;q=1")
            .replace("CSeq: 1 BYE", "CSeq: 007 \t BYE");
    assertThat(Rfc4474Headers.digestString(request, "sip:alice@example.com", 86_400))
        .asString(UTF_8)
        .isEqualTo(
            "sip:alice@example.com|sip:bob@example.com|c1|7 BYE"
                + "|Fri, 02 Jan 1970 00:00:00 GMT|sip:a@h;lr|");
  }

  @ParameterizedTest
  @CsvSource({
    "From: <sip:alice@, From: <sip:carol@",
    "alice@example.com, alice@example.org",
    "To: <sip:bob@, To: <sip:eve@",
    "Call-ID: call, Call-ID: other",
    "CSeq: 1, CSeq: 2",
    "INVITE, UPDATE",
    "INVITE sip:, UPDATE sip:",
    "00:00:00 GMT, 00:00:01 GMT",
    "Date:, X-Date:",
    "127.0.0.1:5070>, 127.0.0.1:5071>",
    "127.0.0.1:5070>, '127.0.0.1:5070>, <sip:eve@example.org>'",
    "Contact:, X-Contact:",
    "49172, 49174",
    "ecc-sha256, ecc-sha1",
    "Identity: \"M, Identity: \"N",
    "Identity: \"M, Identity: \"!",
    "Max-Forwards: 70, From: <sip:carol@example.com>"
  })
  void changingAnySignedFieldGets438(String before, String after) {
    TextRequest changed = signed(signer, invite()).replace(before, after);
    assertThat(refused(verifier, changed, Kind.INVALID).status()).isEqualTo(438);
  }

  @ParameterizedTest
  @CsvSource({
    "Identity:, y:",
    "Identity-Info:, n:",
    "From: <, From: Alice <",
    "INVITE sip:bob@example.com, INVITE sip:bob@127.0.0.1",
    "'Thu, 01 Jan', 'thu,  01\tJAN'",
    "'Identity: \"M', 'Identity: \"M\r\n   '",
    ";alg=ecc-sha256, ' ; x=1;ALG = ECC-SHA256'"
  })
  void whatProxiesMayChangeStillVerifies(String before, String after) {
    verified(verifier, signed(signer, invite()).replace(before, after));
  }

  @ParameterizedTest
  @CsvSource({
    "Identity:, X-Identity:, MISSING, 428",
    "Identity-Info:, X-Info:, CERTIFICATE_UNAVAILABLE, 436",
    "<https:, https:, CERTIFICATE_UNAVAILABLE, 436",
    "ec.pem, other.pem, CERTIFICATE_UNAVAILABLE, 436",
    "ec.pem, rsa.pem, CERTIFICATE_UNTRUSTED, 437",
    "ecc-sha256, none, ALGORITHM_UNSUPPORTED, 437",
    "ecc-sha256, ES256, ALGORITHM_UNSUPPORTED, 437",
    "00:00:00 GMT, 01:00:01 GMT, STALE_DATE, 403"
  })
  void eachFailureHasItsStatus(String before, String after, Kind kind, int status) {
    TextRequest changed = signed(signer, invite()).replace(before, after);
    assertThat(refused(verifier, changed, kind).status()).isEqualTo(status);
  }

  @Test
  void dateMayBeAnHourOld() {
    TextRequest first = signed(signer, invite());
    TextRequest second = signed(signer, invite());
    clock.advance(Duration.ofHours(1));
    verified(verifier, first);
    clock.advance(Duration.ofSeconds(1));
    refused(verifier, second, Kind.STALE_DATE);
  }

  @ParameterizedTest
  @CsvSource({
    "secp160r1, ECC_SHA1, true",
    "secp224r1, ECC_SHA1, false",
    "P-384, ECC_SHA256, false",
    "RSA-1024, RSA_SHA1, true"
  })
  void weakKeysNeedAnOptInOnBothSides(String type, IdentityAlgorithm algorithm, boolean weak) {
    var holder = domain.root.issue("example.com", TestDomain.keys(type), clock.instant());
    var signing =
        IdentitySigner.builder(SigningKey.of(algorithm, holder.key(), TestDomain.EC_URL))
            .clock(clock)
            .executor(Runnable::run);
    var verifying = domain.verifier().preload(TestDomain.EC_URL, holder.chain());
    if (weak) {
      assertThatThrownBy(signing::build).hasMessageContaining("too weak");
      TextRequest request = signed(signing.allowWeakKeys().build(), invite());
      assertThat(refused(verifying.build(), request, Kind.CERTIFICATE_UNTRUSTED).detail())
          .contains("too weak");
      verifying.allowWeakKeys();
    }
    verified(verifying.build(), signed(signing.build(), invite()));
  }

  @ParameterizedTest
  @CsvSource({
    "*.example.com, a.example.com, ECC_SHA256, true",
    "*.example.com, a.example.com, ES256, false",
    "*.example.com, a.b.example.com, ECC_SHA256, false",
    "*.example.com, example.com, ECC_SHA256, false",
    "*.com, example.com, ECC_SHA256, false",
    "example.com, a.example.com, ECC_SHA256, false",
    "example.com, EXAMPLE.com:5061, ES256, true",
    "127.0.0.1, 127.0.0.1, ECC_SHA256, true"
  })
  void certificateMustNameTheDomainOfFrom(
      String name, String host, IdentityAlgorithm algorithm, boolean matches) {
    var holder = domain.root.issue(name, TestDomain.keys("P-256"), clock.instant());
    var key = SigningKey.of(algorithm, holder.key(), TestDomain.EC_URL);
    var unchecked = IdentitySigner.builder(key).clock(clock).executor(Runnable::run).build();
    var knowing = domain.verifier().preload(TestDomain.EC_URL, holder.chain()).build();
    IdentityVerdict verdict = knowing.verify(signed(unchecked, inviteFrom("sip:a@" + host))).join();
    assertThat(verdict instanceof VerifiedIdentity).as("%s", verdict).isEqualTo(matches);
  }
}
