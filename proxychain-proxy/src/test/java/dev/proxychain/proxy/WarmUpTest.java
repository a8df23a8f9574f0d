package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.proxychain.proxy.transport.Workers;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyImaginaryCallIsAuthenticatedAndCompletes(boolean stateless) throws Exception {
    var scratch = new SimpleMeterRegistry();

    long calls = WarmUp.run(stateless, scratch, () -> false);

    assertThat(calls).isPositive();
    assertThat(
            scratch.get("proxychain.proxy.forwarded").tag("as", "authenticated").counter().count())
        .isEqualTo((double) calls);
    assertThat(scratch.get("proxychain.proxy.replies").counters())
        .extracting(counter -> counter.getId().getTag("status"))
        .containsOnly("200", "401", "407");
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
