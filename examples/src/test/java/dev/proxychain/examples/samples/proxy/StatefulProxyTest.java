package dev.proxychain.examples.samples.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class StatefulProxyTest extends ProxyCases {
  StatefulProxyTest() {
    super(false);
  }

  @Test
  void cancelWaitsForAProvisionalResponse() throws Exception {
    startRegistrar(Map.of());
    TextRequest invite = alice.answered(alice.request("INVITE"));
    alicePhone.send(invite.text(), proxy);
    WireMessage received = bobPhone.take(message -> message.isCopyOf(invite));
    alicePhone.take(message -> message.status() == 100 && message.answers(invite));

    assertThat(alicePhone.exchange(Dialogs.cancel(invite), proxy).status()).isEqualTo(200);
    // The proxy's own retransmission.
    bobPhone.take(message -> message.isCopyOf(invite));
    assertThat(bobPhone.received(message -> message.isRequest("CANCEL"))).isEmpty();

    bobPhone.respond(received, 100);
    assertThat(bobPhone.take(message -> message.isRequest("CANCEL")).header("Call-ID"))
        .isEqualTo(received.header("Call-ID"));
  }

  @Test
  void endlessRingingIsCancelledAndALateAnswerStillArrives() throws Exception {
    startRegistrar(Map.of("gov.nist.javax.sip.MAX_TX_LIFETIME_INVITE", "3"));
    TextRequest invite = alice.answered(alice.request("INVITE"));
    WireMessage ringing = ring(invite);

    assertThat(alicePhone.finalResponse(invite, proxy).status()).isEqualTo(408);
    bobPhone.take(message -> message.isRequest("CANCEL"));

    bobPhone.respond(ringing, 200);
    assertThat(alicePhone.take(message -> message.status() == 200).answers(invite)).isTrue();
  }

  @Test
  void portThatIsTakenFailsTheStart() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var tcp = new Peer("tcp", (InetSocketAddress) taken.getLocalSocketAddress());
      var settings =
          new ProxySettings(
              List.of(Loopback.anyPort("udp"), tcp),
              null,
              false,
              SSLContext.getDefault(),
              Map.of());

      assertThatThrownBy(() -> JainSipProxy.startWithoutAuthentication(settings))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("Cannot listen on " + tcp);
    }
  }

  @Test
  void silenceEndsInATimeOut() throws Exception {
    startRegistrar(Map.of());
    TextRequest request = alice.answered(alice.request("MESSAGE"));

    alicePhone.send(request.text(), proxy);

    // Timer F takes 32 s, and no property shortens it.
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> !alicePhone.received(message -> message.answers(request)).isEmpty());
    assertThat(alicePhone.finalResponse(request, proxy).status()).isEqualTo(408);
  }
}
