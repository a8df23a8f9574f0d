package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** STUN on a SIP port. */
class StunTest {
  @RegisterExtension final Lab lab = new Lab();

  @Test
  void bindingRequestIsAnsweredOnTheSipPort() throws IOException {
    lab.start(lab.settings());
    var socket = lab.own(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    socket.connect(lab.address());
    byte[] request = HexFormat.of().parseHex("000100002112a442" + "ab".repeat(12));
    var response = new DatagramPacket(new byte[100], 100);

    socket.send(new DatagramPacket(request, request.length));
    socket.receive(response);

    ByteBuffer bytes = ByteBuffer.wrap(response.getData());
    assertThat((int) bytes.getChar(0)).isEqualTo(0x0101);
    assertThat(bytes.getChar(26) ^ 0x2112).isEqualTo(socket.getLocalPort());
    assertThat(bytes.getInt(28) ^ 0x2112a442).isEqualTo(0x7f000001);
    assertThat(
            lab.metrics
                .get("proxychain.proxy.dropped")
                .tag("cause", "unreadable")
                .counter()
                .count())
        .isZero();
    lab.phone("bob").registered();
  }
}
