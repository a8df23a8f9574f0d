package dev.proxychain.benchmarks.testbed.sipp;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallLogTest {
  private static final CallLog LOG =
      CallLog.parse(
          List.of(
              "completed 1 100.000000 999000.000000 101.000000 1000.000000",
              "completed 4 102.000000  102.000000 4000.000000",
              "completed 3 101.000000 991000.000000 102.000000 "));

  @Test
  void setUpTimeSpansSecondsAndReadsAnEmptyVariableAsZero() {
    assertThat(LOG.medianSetUpMillis()).isEqualTo(4);
    assertThat(LOG.after(1).medianSetUpMillis()).isEqualTo(6.5);
    assertThat(LOG.after(4).medianSetUpMillis()).isNaN();
  }

  @Test
  void aFailedCallOfTheLeadInTakesNoLaterCallWithIt() {
    assertThat(LOG.after(2).completed()).isEqualTo(2);
  }

  @Test
  void aCallBelongsToTheWindowInWhichItWasAnswered() {
    assertThat(LOG.answeredBetween(Instant.ofEpochSecond(101), Instant.ofEpochSecond(102))).isOne();
  }
}
