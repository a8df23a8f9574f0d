package dev.proxychain.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairShareTest {
  private static final int CAPACITY = 1024;
  private final FairShare share = new FairShare();

  private int takeAll(int party, int weight) {
    int taken = 0;
    for (; share.hasRoom(party, CAPACITY, weight); taken++) {
      share.add(party, 1);
    }
    return taken;
  }

  @Test
  void eachGreedyPartyLeavesAsMuchAsItTakes() {
    assertThat(List.of(takeAll(1, 1), takeAll(2, 1), takeAll(3, 1))).containsExactly(512, 256, 128);

    share.add(1, -512);

    assertThat(share.total()).isEqualTo(384);
    assertThat(takeAll(1, 1)).isEqualTo(320);
  }

  @Test
  void weightyPartyStillLeavesRoom() {
    assertThat(takeAll(1, 7)).isEqualTo(896);
    assertThat(takeAll(2, 1)).isEqualTo(64);
  }

  @Test
  void partyIsModestBesideAFloodAndNotAmongEquals() {
    IntStream.range(0, 100).forEach(party -> share.add(party, 1));
    assertThat(share.isModest(100, 1)).isFalse();

    share.add(0, 1000);

    assertThat(share.isModest(100, 1)).isTrue();
    assertThat(share.isModest(0, 1)).isFalse();
  }

  @Test
  void ipv6NetworkIsOnePartyAndNeighboursSpread() throws Exception {
    assertThat(FairShare.partyOf(InetAddress.getByName("2001:db8::1")))
        .isEqualTo(FairShare.partyOf(InetAddress.getByName("2001:db8::2:3")));
    assertThat(IntStream.range(0, 1000).map(n -> FairShare.partyOf("+1555" + n)).distinct().count())
        .isGreaterThan(850);
  }
}
