package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A datagram's source can be forged, so no answer to a stranger may be much larger than it. */
class ReflectionTest {
  private static final int ROOM_FOR_A_CHALLENGE = 300;
  private static final String LATIN_1 = "\u00e9".repeat(900);

  @RegisterExtension final Lab lab = new Lab();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void answersToStrangersDoNotGrow(boolean stateless) throws IOException {
    lab.start(lab.settings().stateless(stateless).upstream(Lab.url(lab.peer())));
    TextRequest plain =
        TextRequest.of("MESSAGE", "alice", "call").replace(";branch", ";rport;branch");

    for (TextRequest request :
        List.of(
            plain.replace("From: ", "From: \"" + LATIN_1 + "\" "),
            plain.replace("tag=a1", "tag=a1;x=\"" + LATIN_1 + "\""),
            plain.replace("Call-ID: ", "Call-ID: " + LATIN_1),
            plain.with("Via", "SIP/2.0/UDP host;x=\"" + LATIN_1 + "\""),
            plain.replace(";rport", ";rport".repeat(200)),
            plain.with("Proxy-Require", LATIN_1),
            plain.with("Proxy-Require", "a,".repeat(900) + "a"))) {
      byte[] sent = request.text().getBytes(ISO_8859_1);
      try (var socket = new DatagramSocket()) {
        socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
        socket.send(new DatagramPacket(sent, sent.length, lab.address()));
        var answer = new DatagramPacket(new byte[65_535], 65_535);
        socket.receive(answer);

        assertThat(answer.getLength())
            .as(request.text())
            .isLessThan(sent.length + ROOM_FOR_A_CHALLENGE);
      }
    }
  }
}
