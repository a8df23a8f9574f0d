package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A phone that, as PJSIP does, registers by UDP, sends large requests by TCP, and closes that
 * again.
 */
class MixedTransportTest {
  @RegisterExtension final Lab lab = new Lab();
  private Socket connection;

  private ProxyBuilder settings(boolean stateless) {
    return lab.settings().listen("tcp://127.0.0.1:0").stateless(stateless);
  }

  private NatPhone overTcp(String user) throws IOException {
    connection = new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort());
    return lab.phone(user, connection);
  }

  private void closeTcp() throws IOException {
    connection.close();
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> lab.metrics.get("proxychain.proxy.connections").gauge().value() == 0);
  }

  private static void assertArrives(TextRequest request, NatPhone from, UdpPeer at) {
    from.send(request);
    at.take(message -> message.isCopyOf(request));
  }

  private static void hold(TextRequest reInvite, NatPhone from, UdpPeer other) {
    TextRequest sent = from.begin(reInvite);
    other.respond(other.take(message -> message.isCopyOf(sent)), 200);
    from.response(sent, 200);
  }

  private void assertHangsUp(TextRequest bye, UdpPeer from, UdpPeer at) {
    from.send(bye.text(), lab.address());
    at.respond(at.take(message -> message.isCopyOf(bye)), 200);
    assertThat(from.finalResponse(bye, lab.address()).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void callerHoldsByTcpAndAcknowledgesByUdp(boolean stateless) throws IOException {
    lab.start(settings(stateless));
    UdpPeer bob = lab.phone("bob").registered().peer;
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(bob);

    hold(Dialogs.fromCaller("INVITE", 10, call.invite(), call.ok()), overTcp("alice"), bob);
    assertArrives(Dialogs.fromCaller("ACK", 11, call.invite(), call.ok()), alice, bob);
    closeTcp();

    alice.isHungUpOn(call, bob);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void calleeDoesTheSame(boolean stateless) throws IOException {
    lab.start(settings(stateless));
    NatPhone bob = lab.phone("bob").registered();
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(bob.peer);

    hold(
        Dialogs.fromCallee("INVITE", 1, call.delivered(), bob.peer)
            .replace(";branch", ";rport;branch"),
        overTcp("bob"),
        alice.peer);
    assertArrives(Dialogs.fromCallee("ACK", 2, call.delivered(), bob.peer), bob, alice.peer);
    closeTcp();

    alice.hangUp(call, bob.peer);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void callThatBeganByTcpGoesOnWhereThePhoneIsRegistered(boolean edge) throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(edge ? settings(false).upstream(Lab.url(pbx)) : settings(false));
    NatPhone alice = lab.phone("alice");
    UdpPeer callee = edge ? pbx : lab.phone("bob").registered().peer;
    NatPhone carol = lab.phone("carol");
    for (NatPhone phone : List.of(alice, carol)) {
      var unused = edge ? phone.registerAt(pbx) : phone.registered();
    }
    NatPhone.Call call = overTcp("alice").call(callee);
    closeTcp();

    TextRequest forged = Dialogs.fromCaller("ACK", 2, call.invite(), call.ok());
    carol.send(forged);
    carol.send(forged.replace("From: <sip:alice@", "From: <sip:carol@"));
    assertArrives(Dialogs.fromCaller("ACK", 2, call.invite(), call.ok()), alice, callee);
    assertThat(callee.received(message -> message.isCopyOf(forged))).isEmpty();
    assertHangsUp(Dialogs.fromCallee("BYE", 1, call.delivered(), callee), callee, alice.peer);
  }
}
