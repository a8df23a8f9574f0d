package dev.proxychain.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockWatchTest {
  private long wall = 1_800_000_000_000L;
  private long steady = -5;
  private final ClockWatch watch = new ClockWatch(() -> wall, () -> steady);

  private long stepAfter(long wallMillis, long steadyMillis) {
    wall += wallMillis;
    steady += steadyMillis;
    return watch.stepMillis();
  }

  @Test
  void eachStepIsSeenOnceAndAPauseOrADriftIsNone() {
    assertThat(stepAfter(60_000, 60_000)).isZero();
    assertThat(stepAfter(1005, 1000)).isZero();
    assertThat(stepAfter(3_601_000, 1000)).isEqualTo(3_600_000);
    assertThat(stepAfter(1000, 1000)).isZero();
    assertThat(stepAfter(-9000, 1000)).isEqualTo(-10_000);
  }
}
