package dev.proxychain.benchmarks.testbed.sipp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class AllocationTest {
  private static String thread(int id, String allocated) {
    return "\"sip\" #%d prio=5 cpu=1.20ms elapsed=3.40s allocated=%s defined_classes=7 tid=0x1\n"
        .formatted(id, allocated);
  }

  @Test
  void sumsTheGrowthOfOldAndNewThreadsAcrossUnits() {
    var before = Allocation.parse(thread(1, "1024K") + thread(2, "500M") + thread(3, "9000B"));
    var after = Allocation.parse(thread(1, "101M") + thread(2, "500M") + thread(4, "24B"));

    assertThat(after.bytesSince(before)).isEqualTo((100 << 20) + 24);
    assertThat(after.roundingSince(before)).isEqualTo((1 << 20) + 1);
  }

  @Test
  void aDumpWithNoCountsIsNotTakenForZero() {
    assertThatThrownBy(() -> Allocation.parse("\"main\" #1 prio=5 tid=0x1\n"))
        .hasMessageContaining("does not show allocation");
  }
}
