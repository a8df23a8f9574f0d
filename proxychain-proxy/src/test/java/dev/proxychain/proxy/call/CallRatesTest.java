package dev.proxychain.proxy.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallRatesTest {
  private final CallRates rates = new CallRates();

  private long admitted(int attempts, long millis) {
    return IntStream.range(0, attempts).filter(n -> rates.tryCount("alice", 10, millis)).count();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -30_500, 7_000_000_123L})
  void noMinuteHasMoreThanTheLimitAndRefusalsDoNotCount(long start) {
    assertThat(admitted(4, start)).isEqualTo(4);
    assertThat(admitted(50, start + 30_000)).isEqualTo(6);
    assertThat(admitted(50, start + 59_000)).isZero();
    assertThat(rates.tryCount("bob", 10, start + 59_000)).isTrue();
    assertThat(admitted(50, start + 60_000)).isEqualTo(4);
    assertThat(admitted(50, start + 90_000)).isEqualTo(6);
    assertThat(admitted(50, start + 86_400_000)).isEqualTo(10);
  }
}
