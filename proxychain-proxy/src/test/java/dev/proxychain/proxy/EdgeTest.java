package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stateless proxy in front of a PBX. The build runs this on epoll and again on NIO. */
class EdgeTest {
  @RegisterExtension final Lab lab = new Lab();
  private final UdpPeer pbx = lab.peer();

  private ProxyBuilder edge() {
    return lab.settings().stateless(true).upstream(Lab.url(pbx));
  }

  @Test
  void whatItDoesNotEditArrivesByteForByte() throws IOException {
    lab.start(edge());
    NatPhone alice = lab.phone("alice");
    String odd = "sUBject\t :  two\r\n\t lines \r\nk:timer,  100rel\r\nX-Empty:\r\n";
    TextRequest invite = alice.begin(alice.request("INVITE").replace("From: ", odd + "f:"));

    WireMessage delivered = pbx.take(message -> message.isCopyOf(invite));
    pbx.respond(delivered, 486, "warning\t: 399  pbx \"Gone\"");

    assertThat(delivered.text()).contains(odd + "f:<sip:alice@example.com>");
    assertThat(delivered.header("Max-Forwards")).isEqualTo("69");
    assertThat(delivered.header("P-Asserted-Identity")).isEqualTo("<sip:alice@example.com>");
    assertThat(delivered.credentials()).isEmpty();
    assertThat(delivered.items("Via").get(1))
        .contains("rport=" + alice.peer.address().getPort(), "received=127.0.0.1");
    WireMessage busy = alice.finalResponse(invite);
    assertThat(busy.text()).contains("warning\t: 399  pbx \"Gone\"\r\n");
    assertThat(busy.items("Via")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "f: <sip:carol@example.com>;tag=2\r\n",
        "l: 0\r\n",
        "X: a\nFrom: <sip:carol@example.com>\r\n",
        "X: a\rFrom: <sip:carol@example.com>\r\n",
        "P-Asserted-Identity\0: <sip:carol@example.com>\r\n"
      })
  void anAmbiguousLineAddedToAnAuthenticatedRequestGets400(String line) throws IOException {
    lab.start(edge());
    NatPhone alice = lab.phone("alice");
    TextRequest answered = alice.answered(alice.request("INVITE"));

    TextRequest changed = answered.replace("Content-Length", line + "Content-Length");
    alice.send(changed);

    alice.response(answered, 400);
    Lab.flush(pbx, lab.address());
    assertThat(pbx.received(message -> message.isRequest("INVITE"))).isEmpty();
    // The refusal has not used up the answer.
    alice.send(answered);
    pbx.take(message -> message.isCopyOf(answered));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "tls"})
  void phoneIsCalledBackOverItsOwnConnection(String transport, @TempDir Path folder)
      throws Exception {
    var authority = new TestAuthority();
    lab.start(
        edge()
            .listen(transport + "://127.0.0.1:0")
            .tls(authority.filesFor("sip.example.com", folder, false)));
    InetSocketAddress port = lab.lastListener();
    Socket connection =
        transport.equals("tcp")
            ? new Socket(port.getAddress(), port.getPort())
            : authority
                .context()
                .getSocketFactory()
                .createSocket(port.getAddress(), port.getPort());
    NatPhone bob = lab.phone("bob", connection);
    TextRequest register = bob.begin(bob.request("REGISTER"));
    WireMessage registered = pbx.take(message -> message.isCopyOf(register));
    pbx.respond(registered, 200);
    assertThat(bob.finalResponse(register).status()).isEqualTo(200);

    TextRequest invite = pbx.request("INVITE", "100").with("Route", registered.header("Path"));
    pbx.send(invite.text(), lab.address());
    bob.peer.respond(bob.take("INVITE"), 486);

    assertThat(pbx.finalResponse(invite, lab.address()).status()).isEqualTo(486);
    bob.isHungUpOn(bob.call(pbx), pbx);
  }

  @Test
  void callsShareOneConnectionToATcpUpstream() throws IOException {
    var listener = lab.own(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()));
    listener.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    lab.start(
        lab.settings()
            .stateless(true)
            .listen("tcp://127.0.0.1:0")
            .upstream("tcp://127.0.0.1:" + listener.getLocalPort()));
    NatPhone alice = lab.phone("alice");
    TextRequest first = alice.invite();
    lab.own(new Bridge(listener.accept(), pbx));
    pbx.respond(pbx.take(message -> message.isCopyOf(first)), 486);
    assertThat(alice.finalResponse(first).status()).isEqualTo(486);

    alice.hangUp(alice.call(pbx), pbx);
  }

  @Test
  void unreachableUpstreamGets503() throws IOException {
    lab.start(
        lab.settings()
            .stateless(true)
            .listen("tcp://127.0.0.1:0")
            .upstream("tcp://127.0.0.1:" + UdpPeer.freeAddress().getPort()));
    NatPhone alice = lab.phone("alice");

    WireMessage response = alice.complete(alice.request("INVITE"));

    assertThat(response.status()).isEqualTo(503);
    assertThat(response.items("Via")).hasSize(1);
  }

  @Test
  void severalThreadsServeOnePort() throws IOException {
    lab.start(edge().threads(3));

    for (int n = 0; n < 12; n++) {
      NatPhone alice = lab.phone("alice");
      alice.hangUp(alice.call(pbx), pbx);
    }

    assertThat(lab.metrics.counter("proxychain.proxy.replies", "status", "403").count()).isZero();
  }

  @Test
  void cancelDoesNotOvertakeAnInviteThatWaitsForAFilter() throws IOException {
    var result = new CompletableFuture<Optional<RoutingDecision.Reply>>();
    lab.start(edge().filter((request, admission) -> result));
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    alice.send(Dialogs.cancel(invite));
    Lab.flush(alice.peer, lab.address());

    result.complete(Optional.empty());

    WireMessage cancel = pbx.take(message -> message.isRequest("CANCEL"));
    WireMessage first = pbx.take(message -> message.isRequest("INVITE"));
    assertThat(cancel.items("Via").get(0)).isEqualTo(first.items("Via").get(0));
  }
}
