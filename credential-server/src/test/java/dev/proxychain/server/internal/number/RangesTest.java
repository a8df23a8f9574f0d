package dev.proxychain.server.internal.number;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.directory.NumberRange;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangesTest {
  private final Random random = new Random(1);

  private List<NumberRange> someRanges() {
    return random
        .longs(random.nextInt(8), 100, 160)
        .mapToObj(first -> new NumberRange(first, first + random.nextInt(12)))
        .toList();
  }

  private static BitSet bitsOf(List<NumberRange> ranges) {
    var bits = new BitSet();
    ranges.forEach(range -> bits.set((int) range.first(), (int) range.last() + 1));
    return bits;
  }

  private static void assertSet(List<NumberRange> set, BitSet expected) {
    assertThat(bitsOf(set)).isEqualTo(expected);
    assertThat(Ranges.count(set)).isEqualTo(expected.cardinality());
    assertThat(set).isSortedAccordingTo(Comparator.comparingLong(NumberRange::first));
  }

  @Test
  void agreesWithSetsOfBits() {
    for (int round = 0; round < 2000; round++) {
      List<NumberRange> these = someRanges();
      List<NumberRange> those = someRanges();
      BitSet expected = bitsOf(these);
      assertSet(Ranges.union(these), expected);
      expected.andNot(bitsOf(those));
      assertSet(Ranges.minus(Ranges.union(these), Ranges.union(those)), expected);
    }
  }
}
