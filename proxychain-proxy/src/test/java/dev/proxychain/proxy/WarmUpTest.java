package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.transport.Workers;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyImaginaryCallIsAuthenticatedAndCompletes(boolean stateless) throws Exception {
    var scratch = new SimpleMeterRegistry();

    long calls = WarmUp.run(stateless, RequestFilter.NONE, scratch, () -> false);

    assertThat(calls).isPositive();
    assertThat(
            scratch.get("proxychain.proxy.forwarded").tag("as", "authenticated").counter().count())
        .isEqualTo((double) calls);
    assertThat(scratch.get("proxychain.proxy.replies").counters())
        .extracting(counter -> counter.getId().getTag("status"))
        .containsOnly("200", "401", "407");
  }

  @Test
  void aSigningFilterSignsEveryImaginaryCall() throws Exception {
    var scratch = new SimpleMeterRegistry();
    var key =
        SigningKey.of(
            IdentityAlgorithm.ES256, TestDomain.keys("P-256").getPrivate(), TestDomain.EC_URL);
    var signer =
        IdentitySigner.builder(key).attestation(Attestation.A).executor(Runnable::run).build();

    long calls =
        WarmUp.run(false, new SigningFilter(signer, List.of(), scratch), scratch, () -> false);

    assertThat(calls).isPositive();
    assertThat(scratch.get("proxychain.identity.signing").counters())
        .extracting(counter -> counter.getId().getTag("outcome"))
        .containsExactly("signed");
  }

  @Test
  void callThatTimesOutDoesNotEndIt() {
    try (var workers = new Workers(1, Duration.ZERO, 10, new SimpleMeterRegistry())) {
      var phones = new WarmUpPhones(workers, 1, false);
      phones.take(
          "SIP/2.0 408 Request Timeout\r\nTo: <sip:a@h>\r\nCall-ID: 0-\r\nCSeq: 2 INVITE\r\n\r\n"
              .getBytes(StandardCharsets.US_ASCII));

      assertThatNoException().isThrownBy(() -> phones.call(1));
      assertThat(phones.completedCalls()).isZero();
    }
  }
}
