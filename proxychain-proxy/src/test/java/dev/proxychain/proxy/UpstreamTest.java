package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.proxy.locate.NameServers;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy as an edge in front of one or more PBXs. */
class UpstreamTest {
  @RegisterExtension final Lab lab = new Lab();
  private final UdpPeer pbx = lab.peer();
  private final UdpPeer spare = lab.peer();

  private ProxyBuilder withSpare() {
    return lab.settings().upstream(Lab.url(pbx)).upstream(Lab.url(spare));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void callComesBackDownThePathEvenAfterARestart(boolean stateless) throws IOException {
    SipProxy first = lab.start(lab.settings().upstream(Lab.url(pbx)).stateless(stateless));
    NatPhone bob = lab.phone("bob");
    TextRequest register = bob.begin(bob.request("REGISTER"));
    WireMessage registered = pbx.take(message -> message.isCopyOf(register));
    pbx.respond(registered, 200, "Contact: " + registered.header("Contact") + ";expires=60");
    assertThat(bob.finalResponse(register).status()).isEqualTo(200);
    assertThat(registered.header("P-Asserted-Identity")).isEqualTo("<sip:bob@example.com>");
    assertThat(registered.credentials()).isEmpty();
    assertThat(lab.metrics.get("proxychain.proxy.bindings").gauge().value()).isEqualTo(1);

    first.close();
    lab.start(lab.settings(first.address().getPort()).upstream(Lab.url(pbx)).stateless(stateless));

    TextRequest invite = pbx.request("INVITE", "100").with("Route", registered.header("Path"));
    pbx.send(invite.text(), lab.address());
    WireMessage delivered = bob.take("INVITE");
    bob.peer.respond(delivered, 200);

    assertThat(pbx.finalResponse(invite, lab.address()).status()).isEqualTo(200);
    TextRequest bye = Dialogs.fromCallee("BYE", 1, delivered, bob.peer);
    bob.send(bye);
    pbx.take(message -> message.isCopyOf(bye));
  }

  @Test
  void nextUpstreamIsTriedAfter503ButNotAfterARefusal() throws IOException {
    lab.start(
        withSpare()
            .probeInterval(Duration.ofHours(1))
            .timers(new Timers(Duration.ofHours(1), Duration.ofHours(1))));
    NatPhone alice = lab.phone("alice");

    TextRequest refused = alice.invite();
    pbx.respond(pbx.take(message -> message.isCopyOf(refused)), 404);
    assertThat(alice.finalResponse(refused).status()).isEqualTo(404);

    TextRequest invite = alice.invite();
    pbx.respond(pbx.take(message -> message.isCopyOf(invite)), 503);
    spare.respond(spare.take(message -> message.isCopyOf(invite)), 200);
    assertThat(alice.finalResponse(invite).status()).isEqualTo(200);
    assertThat(spare.received(message -> message.isCopyOf(refused))).isEmpty();
  }

  @Test
  void silentUpstreamIsPassedOverAndCancelledIfItWakes() throws IOException {
    lab.start(
        withSpare()
            .probeInterval(Duration.ofHours(1))
            .timers(new Timers(Duration.ofHours(1), Duration.ofMillis(100))));
    NatPhone alice = lab.phone("alice");

    alice.hangUp(alice.call(spare), spare);

    pbx.respond(pbx.take(message -> message.isRequest("INVITE")), 100);
    pbx.take(message -> message.isRequest("CANCEL"));
  }

  @Test
  void probesMoveAStatelessProxyToTheSpareAndBack() throws IOException {
    answerProbes(spare);
    lab.start(withSpare().stateless(true).probeInterval(Duration.ofMillis(700)));
    NatPhone alice = lab.phone("alice");

    await().atMost(UdpPeer.PATIENCE).until(() -> !isUp(pbx) && isUp(spare));
    alice.call(spare);

    answerProbes(pbx);
    await().atMost(UdpPeer.PATIENCE).until(() -> isUp(pbx));
    alice.call(pbx);
  }

  @Test
  void nameServerThatHangsDelaysNoOtherRoute() throws IOException {
    var never = new CountDownLatch(1);
    NameServers.SystemResolver dns =
        host -> {
          try {
            if (host.startsWith("slow")) {
              never.await();
            }
            return new InetAddress[] {InetAddress.getLoopbackAddress()};
          } catch (InterruptedException stopping) {
            throw new UnknownHostException(host);
          }
        };
    lab.start(
        lab.settings()
            .dns(dns)
            .upstream("udp://slow.test:5060")
            .route("example.com", "udp://pbx.test:" + pbx.address().getPort()));
    NatPhone alice = lab.phone("alice");

    assertThat(alice.complete(alice.request("REGISTER")).status()).isEqualTo(503);
    alice.isHungUpOn(alice.call(pbx), pbx);
  }

  private static void answerProbes(UdpPeer upstream) {
    upstream.onMessage(
        message -> {
          if (message.isRequest("OPTIONS")) {
            upstream.respond(message, 404);
          }
        });
  }

  private boolean isUp(UdpPeer upstream) {
    return lab.metrics
            .get("proxychain.proxy.upstream.up")
            .tag("upstream", Lab.url(upstream))
            .gauge()
            .value()
        == 1;
  }
}
