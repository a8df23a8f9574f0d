package dev.proxychain.benchmarks.testbed.rig;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RateSearchTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 230, 1000, 17_000})
  void endsJustBelowTheLimit(int limit) throws Exception {
    int found = RateSearch.highestClean(1000, 100_000, 0.1, rate -> rate <= limit);
    assertThat((double) found).isBetween(limit / 1.1, (double) limit);
  }

  @Test
  void stopsAtTheHighestRateAllowed() throws Exception {
    assertThat(RateSearch.highestClean(10, 100, 0.1, rate -> true)).isEqualTo(100);
  }
}
