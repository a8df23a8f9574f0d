package dev.proxychain.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.bytes.Bytes16;
import java.security.SecureRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TablesTest {
  @Test
  void recentMapStaysBoundedAndKeepsWhatIsTouched() {
    var map = new RecentMap<Integer, String>(100);
    map.put(-1, "busy");
    for (int key = 0; key < 10_000; key++) {
      map.put(key, "once");
      assertThat(map.touch(-1)).isEqualTo("busy");
    }

    assertThat(IntStream.range(0, 10_000).filter(key -> map.get(key) != null).count())
        .isBetween(45L, 100L);
    map.remove(-1);
    assertThat(map.get(-1)).isNull();
  }

  @Test
  void fullRetransmissionTableForgetsItsOldestAndInventsNothing() {
    var table = new Retransmissions(8, new SecureRandom());
    Retransmissions.Stripe stripe = table.stripeOf(new Bytes16(0, 0));
    long start = 1_000_000;
    for (int n = 1; n <= 20; n++) {
      stripe.add(new Bytes16(n, -n), start + n);
    }

    assertThat(
            IntStream.rangeClosed(0, 30)
                .filter(n -> stripe.contains(new Bytes16(n, -n), start + 30)))
        .containsExactly(13, 14, 15, 16, 17, 18, 19, 20);
  }
}
