package dev.proxychain.proxy.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChangesTest {
  @Test
  void staysBoundedAndSaysWhenItHasLostOne() {
    var changes = new Changes();
    for (int n = 0; n < 2 * Changes.MAX_ADDRESSES; n++) {
      changes.add("sip:" + n / 2);
    }
    assertThat(changes.hasOverflowed()).isFalse();

    changes.add("sip:more");

    assertThat(changes.hasOverflowed()).isTrue();
    assertThat(changes.size()).isEqualTo(Changes.MAX_ADDRESSES);
    assertThat(changes.poll()).isEqualTo("sip:0");
  }
}
