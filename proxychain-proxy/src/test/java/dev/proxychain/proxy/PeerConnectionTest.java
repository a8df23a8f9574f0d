package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the proxy connects to a peer: after its connection has closed, and for a large request. */
class PeerConnectionTest {
  private static final InetAddress TRUNK = IpAddresses.literal("127.0.0.2");

  @RegisterExtension final Lab lab = new Lab();

  private ServerSocket listen(InetAddress address, int port) throws IOException {
    ServerSocket server = lab.own(new ServerSocket(port, 5, address));
    server.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    return server;
  }

  private Socket accept(ServerSocket server) throws IOException {
    Socket socket = lab.own(server.accept());
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    return socket;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void trustedTrunkGetsItsAnswerAndItsByeAtThePortInItsVia(boolean stateless) throws IOException {
    lab.start(lab.settings().listen("tcp://127.0.0.1:0").trust("127.0.0.2").stateless(stateless));
    NatPhone bob = lab.phone("bob").registered();
    ServerSocket trunk = listen(TRUNK, 0);
    TextRequest invite =
        TextRequest.of("INVITE", "carrier", "call")
            .replace("UDP 127.0.0.1:5070", "TCP 127.0.0.2:" + trunk.getLocalPort());
    WireMessage ringing;
    try (var first =
        new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort(), TRUNK, 0)) {
      first.getOutputStream().write(invite.bytes());
      ringing = bob.take("INVITE");
      bob.peer.respond(ringing, 180);
      while (!Bridge.readMessage(first.getInputStream()).startsWith("SIP/2.0 180")) {
        assertThat(stateless).as("only a 100 comes before it").isFalse();
      }
    }
    awaitNoConnection();

    bob.peer.respond(ringing, 200);
    try (Socket second = accept(trunk)) {
      assertThat(Bridge.readMessage(second.getInputStream())).startsWith("SIP/2.0 200");
    }
    awaitNoConnection();

    bob.send(Dialogs.fromCallee("BYE", 1, ringing, bob.peer));
    assertThat(Bridge.readMessage(accept(trunk).getInputStream())).startsWith("BYE ");
  }

  private void awaitNoConnection() {
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> lab.metrics.get("proxychain.proxy.connections").gauge().value() == 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void largeRequestGoesByTcpAndItsDialogStaysOnUdp(boolean stateless) throws IOException {
    UdpPeer pbx = lab.peer();
    ServerSocket tcp = listen(pbx.address().getAddress(), pbx.address().getPort());
    lab.start(lab.settings().upstream(Lab.url(pbx)).stateless(stateless));
    NatPhone alice = lab.phone("alice");

    TextRequest invite = alice.begin(alice.request("INVITE").with("Subject", "x".repeat(1300)));
    UdpPeer overTcp = lab.peer();
    lab.own(new Bridge(accept(tcp), overTcp));
    WireMessage delivered = overTcp.take(message -> message.isCopyOf(invite));
    overTcp.respond(delivered, 200, "P-Asserted-Identity: <sip:bob@example.com>");

    assertThat(delivered.header("Via")).startsWith("SIP/2.0/TCP ");
    WireMessage ok = alice.response(invite, 200);
    assertThat(ok.header("P-Asserted-Identity")).as("the PBX is trusted there too").isNotEmpty();
    alice.hangUp(new NatPhone.Call(invite, delivered, ok), pbx);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void largeRequestGoesByUdpIfTcpIsRefused(boolean stateless) throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(lab.settings().upstream(Lab.url(pbx)).stateless(stateless));
    NatPhone alice = lab.phone("alice");

    NatPhone.Call call = alice.call(alice.request("INVITE").with("Subject", "x".repeat(1300)), pbx);

    assertThat(call.delivered().header("Via")).startsWith("SIP/2.0/UDP ");
  }
}
