package dev.proxychain.proxy.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowTest {
  private static Flow flow(Transport transport, int connection) {
    Listener listener = Listener.at(transport, new InetSocketAddress("192.0.2.1", 5060));
    return new Flow(listener, new InetSocketAddress("192.0.2.2", 0), connection);
  }

  @Test
  void connectionsFromOneAddressSpreadOverAHashTable() {
    IntStream hashes = IntStream.rangeClosed(1, 1000).map(n -> flow(Transport.TCP, n).hashCode());

    assertThat(hashes).doesNotHaveDuplicates();
  }

  @Test
  void udpFlowIsTheSameWhicheverOfOurAddressesWasAsked() {
    assertThat(flow(Transport.UDP, 1))
        .isEqualTo(flow(Transport.UDP, 2))
        .hasSameHashCodeAs(flow(Transport.UDP, 2));
  }
}
