package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Four workers, and peers whose datagrams and connections are read by different threads. */
class ManyWorkersTest {
  @RegisterExtension final Lab lab = new Lab();

  @Test
  void responseCancelAndAckFindTheirTransaction() throws IOException {
    lab.start(lab.settings().threads(4).listen("tcp://127.0.0.1:0"));
    var connection = new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort());
    NatPhone bob = lab.phone("bob", connection).registered();

    for (int n = 0; n < 24; n++) {
      NatPhone alice = lab.phone("alice");
      TextRequest invite = alice.invite();
      WireMessage ringing = bob.peer.take(message -> message.isCopyOf(invite));
      bob.peer.respond(ringing, 180);
      alice.response(invite, 180);

      assertThat(alice.exchange(Dialogs.cancel(invite)).status()).isEqualTo(200);
      bob.peer.respond(bob.take("CANCEL"), 200);
      bob.peer.respond(ringing, 487);
      assertThat(alice.finalResponse(invite).status()).isEqualTo(487);
      bob.take("ACK");
    }

    // Only its ACK ends a failed INVITE's transaction before Timer H, which is 32 s.
    await()
        .atMost(Duration.ofSeconds(25))
        .until(() -> lab.metrics.get("proxychain.proxy.transactions").gauge().value() == 0);
    assertThat(lab.metrics.counter("proxychain.proxy.dropped", "cause", "stray_response").count())
        .isZero();
  }

  @Test
  void callThatRangBeforeARestartIsAnswered() throws IOException {
    UdpPeer pbx = lab.peer();
    SipProxy first = lab.start(lab.settings().threads(4).upstream(Lab.url(pbx)));
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    WireMessage ringing = pbx.take(message -> message.isCopyOf(invite));

    first.close();
    lab.start(lab.settings(first.address().getPort()).threads(4).upstream(Lab.url(pbx)));
    pbx.respond(
        new WireMessage(
            ringing.text().replaceFirst("UDP 127.0.0.1", "UDP 127.0.0.2"), ringing.source()),
        603);
    pbx.respond(ringing, 200);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(200);
  }
}
