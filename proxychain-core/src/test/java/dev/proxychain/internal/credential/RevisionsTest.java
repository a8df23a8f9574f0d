package dev.proxychain.internal.credential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RevisionsTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 1L << 32, Revisions.EPOCH_BOUND - 1})
  void amendedRevisionDiffersAndKeepsItsEpoch(long first) {
    var random = new Random(first);
    long revision = first;
    for (int n = 0; n < 1000; n++) {
      long next = Revisions.amended(revision, n == 0 ? 0 : random.nextLong());

      assertThat(next).isPositive().isNotEqualTo(revision);
      assertThat(Revisions.epochOf(next)).isNotZero().isEqualTo(Revisions.epochOf(first));
      revision = next;
    }
  }
}
