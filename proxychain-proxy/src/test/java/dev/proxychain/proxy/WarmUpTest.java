package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyImaginaryCallIsAuthenticatedAndCompletes(boolean stateless) throws Exception {
    var scratch = new SimpleMeterRegistry();

    long calls = WarmUp.run(stateless, scratch, Duration.ofMillis(300));

    assertThat(calls).isPositive();
    assertThat(
            scratch.get("proxychain.proxy.forwarded").tag("as", "authenticated").counter().count())
        .isEqualTo((double) calls);
    assertThat(scratch.get("proxychain.proxy.replies").counters())
        .extracting(counter -> counter.getId().getTag("status"))
        .containsOnly("200", "401", "407");
  }
}
