package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A NAT gives a closed connection's address and port to somebody else. */
class ReusedPortTest {
  @RegisterExtension final Lab lab = new Lab();
  private final int port = UdpPeer.freeAddress().getPort();
  private Socket connection = new Socket();

  private ProxyBuilder settings() {
    return lab.settings(port).listen("tcp://127.0.0.1:" + port);
  }

  /** Closes the last connection, and returns a phone on a new one from the same port. */
  private NatPhone connect(String user) throws IOException {
    int local = Math.max(0, connection.getLocalPort());
    connection.close();
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> lab.metrics.get("proxychain.proxy.connections").gauge().value() == 0);
    connection = new Socket();
    // A reset leaves no TIME-WAIT on the port.
    connection.setSoLinger(true, 0);
    connection.setReuseAddress(true);
    connection.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), local));
    connection.connect(lab.lastListener());
    NatPhone phone = lab.phone(user, connection);
    assertThat(phone.requestsSoFar()).isEmpty();
    return phone;
  }

  /** The reader of the last connection lets go of it only some time after it is closed. */
  private NatPhone stranger() {
    return await()
        .atMost(UdpPeer.PATIENCE)
        .ignoreException(BindException.class)
        .until(() -> connect("mallory"), phone -> true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bindingLeadsToNoStranger(boolean restart, @TempDir Path folder) throws IOException {
    SipProxy first = lab.start(settings().bindingsFile(folder.resolve("bindings")));
    connect("bob").registered();
    if (restart) {
      connection.close();
      first.close();
      lab.metrics.clear();
      lab.start(settings().bindingsFile(folder.resolve("bindings")));
    }
    NatPhone stranger = stranger();
    stranger.peer.onMessage(message -> answerIfRequest(stranger, message));
    NatPhone alice = lab.phone("alice");

    assertThat(alice.finalResponse(alice.invite()).status()).isEqualTo(480);
    assertThat(stranger.requestsSoFar()).isEmpty();
  }

  private static void answerIfRequest(NatPhone phone, WireMessage message) {
    if (message.status() == 0 && !message.isRequest("ACK")) {
      phone.peer.respond(message, 200);
    }
  }

  @Test
  void pathLeadsToNoStranger() throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(settings().upstream(Lab.url(pbx)));
    String path = connect("bob").registerAt(pbx);
    NatPhone stranger = stranger();
    stranger.peer.onMessage(message -> answerIfRequest(stranger, message));

    assertThat(
            pbx.exchange(pbx.request("INVITE", "carol").with("Route", path), lab.address())
                .status())
        .isEqualTo(430);
  }

  @Test
  void dialogTokenNeitherLeadsToAStrangerNorLetsOneIn() throws IOException {
    lab.start(settings());
    NatPhone bob = connect("bob").registered();
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(bob.peer);
    NatPhone stranger = stranger();
    stranger.peer.onMessage(message -> answerIfRequest(stranger, message));
    alice.peer.onMessage(message -> answerIfRequest(alice, message));

    assertThat(
            stranger
                .exchange(Dialogs.fromCallee("INFO", 1, call.delivered(), stranger.peer))
                .status())
        .isEqualTo(407);
    assertThat(alice.complete(Dialogs.fromCaller("BYE", 10, call.invite(), call.ok())).status())
        .isEqualTo(480);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void responseGoesToNoStranger(boolean stateless) throws IOException {
    lab.start(settings().stateless(stateless));
    NatPhone bob = lab.phone("bob").registered();
    TextRequest invite = connect("alice").invite();
    WireMessage ringing = bob.take("INVITE");
    NatPhone stranger = stranger();

    bob.peer.respond(ringing, 200);
    bob.requestsSoFar();
    stranger.requestsSoFar();

    assertThat(stranger.peer.received(message -> message.answers(invite))).isEmpty();
  }
}
