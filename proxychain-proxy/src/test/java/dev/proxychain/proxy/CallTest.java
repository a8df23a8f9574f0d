package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls between registered phones, with and without transactions. */
class CallTest {
  @RegisterExtension final Lab lab = new Lab();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void phonesWithUnreachableContactsAreCalledAndHungUpOnAcrossARestart(
      boolean stateless, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("bindings");
    SipProxy first = lab.start(lab.settings().stateless(stateless).bindingsFile(file));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();
    alice.isHungUpOn(alice.call(bob.peer), bob.peer);
    NatPhone.Call one = alice.call(bob.peer);
    NatPhone.Call other = alice.call(bob.peer);

    first.close();
    lab.start(lab.settings(first.address().getPort()).stateless(stateless).bindingsFile(file));

    alice.isHungUpOn(one, bob.peer);
    alice.hangUp(other, bob.peer);
    assertThat(alice.call(bob.peer).delivered().asRequest().requestUri())
        .isEqualTo("sip:bob@" + NatPhone.UNREACHABLE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancelReachesTheRingingPhone(boolean stateless) throws IOException {
    lab.start(lab.settings().stateless(stateless));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();
    TextRequest invite = alice.invite();
    WireMessage ringing = bob.take("INVITE");
    bob.peer.respond(ringing, 180);
    alice.response(invite, 180);

    alice.send(Dialogs.cancel(invite));
    WireMessage cancel = bob.take("CANCEL");
    bob.peer.respond(cancel, 200);
    bob.peer.respond(ringing, 487);

    assertThat(cancel.items("Via").get(0)).isEqualTo(ringing.items("Via").get(0));
    assertThat(alice.finalResponse(Dialogs.cancel(invite)).status()).isEqualTo(200);
    assertThat(alice.finalResponse(invite).status()).isEqualTo(487);
    assertThat(bob.take("ACK").items("Via").get(0)).isEqualTo(ringing.items("Via").get(0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void forgedTagsRoutesTokensAndResponsesGoNowhere(boolean stateless) throws IOException {
    UdpPeer gateway = lab.peer();
    lab.start(lab.settings().stateless(stateless).route("*", Lab.url(gateway)));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();
    NatPhone stranger = lab.phone("carol");
    NatPhone.Call call = alice.call(bob.peer);
    TextRequest tagged =
        stranger
            .request("INVITE")
            .replace("To: <sip:bob@example.com>", "To: <sip:bob@example.com>;tag=1")
            .replace("INVITE sip:bob@example.com", "INVITE sip:900@example.net");
    TextRequest borrowed = Dialogs.fromCallee("BYE", 1, call.delivered(), stranger.peer);

    assertThat(stranger.exchange(tagged).status()).isEqualTo(407);
    TextRequest routed = Dialogs.retry(tagged).with("Route", "<sip:" + gateway.hostPort() + ";lr>");
    assertThat(stranger.exchange(routed).status()).isEqualTo(407);
    TextRequest withToken = Dialogs.retry(tagged).with("Route", call.ok().header("Record-Route"));
    assertThat(stranger.exchange(withToken).status()).isEqualTo(403);
    assertThat(stranger.complete(borrowed).status()).isEqualTo(403);
    stranger.send(Dialogs.fromCallee("ACK", 1, call.delivered(), bob.peer));
    String otherCall = call.delivered().text().replace("Call-ID: ", "Call-ID: x");
    stranger.peer.respond(new WireMessage(otherCall, lab.address()), 603);

    assertThat(alice.requestsSoFar()).isEmpty();
    assertThat(alice.peer.received(message -> message.status() == 603)).isEmpty();
    assertThat(bob.requestsSoFar()).allMatch(m -> m.header("From").contains("alice"));
    Lab.flush(gateway, lab.address());
    assertThat(gateway.received(message -> message.status() == 0)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void contactThatNamesAnotherUserSpiralsAndACircleIsALoop(boolean stateless) throws IOException {
    lab.start(lab.settings().stateless(stateless));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob");
    NatPhone carol = lab.phone("carol").registered();
    bob.complete(
        bob.request("REGISTER").replace("bob@" + NatPhone.UNREACHABLE, "carol@example.com"));

    NatPhone.Call call = alice.call(carol.peer);
    assertThat(call.delivered().items("Via")).hasSize(3);
    alice.isHungUpOn(call, carol.peer);

    carol.complete(carol.request("REGISTER").with("Expires", "0"));
    carol.complete(
        carol.request("REGISTER").replace("carol@" + NatPhone.UNREACHABLE, "bob@example.com"));
    assertThat(alice.finalResponse(alice.invite()).status()).isEqualTo(482);
  }

  @Test
  void viaRecordsTheSourceAndUnknownHeadersPassAsWritten() throws IOException {
    lab.start(lab.settings().advertise("sip.example.com:5080"));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();

    TextRequest invite = alice.begin(alice.request("INVITE").with("Date", "the day  after"));
    WireMessage delivered = bob.take("INVITE");
    bob.peer.respond(delivered, 200, "P-Asserted-Identity: <sip:boss@example.com>");

    assertThat(delivered.items("Via").get(0)).startsWith("SIP/2.0/UDP sip.example.com:5080;");
    assertThat(delivered.items("Via").get(1))
        .contains("received=127.0.0.1", "rport=" + alice.peer.address().getPort());
    assertThat(delivered.header("Record-Route")).endsWith("@sip.example.com:5080;lr>");
    assertThat(delivered.header("Date")).isEqualTo("the day  after");
    assertThat(alice.finalResponse(invite).text()).startsWith("SIP/2.0 200").doesNotContain("boss");
  }

  @Test
  void anotherDomainCallsAPhoneWhenThatIsAllowed() throws IOException {
    lab.start(lab.settings().allowInbound(true));
    NatPhone bob = lab.phone("bob").registered();
    NatPhone eve = lab.phone("eve");
    TextRequest invite = eve.request("INVITE").replace("eve@example.com", "eve@example.org");

    eve.send(invite);
    WireMessage delivered = bob.take("INVITE");
    bob.peer.respond(delivered, 200);

    eve.isHungUpOn(new NatPhone.Call(invite, delivered, eve.response(invite, 200)), bob.peer);
  }

  @Test
  void registeredPhoneGetsKeepAlives() throws IOException {
    lab.start(
        SipProxy.builder()
            .listen("udp://127.0.0.1:0")
            .withoutAuthentication("example.com")
            .keepAliveInterval(Duration.ofMillis(200)));
    var socket = lab.own(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    byte[] register = lab.phone("bob").request("REGISTER").bytes();
    socket.send(new DatagramPacket(register, register.length, lab.address()));

    List<String> received = new ArrayList<>();
    for (int n = 0; n < 3; n++) {
      var packet = new DatagramPacket(new byte[2000], 2000);
      socket.receive(packet);
      received.add(new String(packet.getData(), 0, Math.min(11, packet.getLength()), UTF_8));
    }
    assertThat(received).containsExactly("SIP/2.0 200", "\r\n\r\n", "\r\n\r\n");
  }
}
