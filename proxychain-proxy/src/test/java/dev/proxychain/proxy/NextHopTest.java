package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.proxy.locate.ZoneServer;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the proxy finds its next hops, and what it does when one is out of order. */
class NextHopTest {
  private static final Duration NEVER = Duration.ofHours(1);

  @RegisterExtension final Lab lab = new Lab();
  private final ZoneServer zone = lab.own(new ZoneServer());
  private final UdpPeer first = lab.peer();
  private final UdpPeer second = lab.peer();

  private ProxyBuilder settings() {
    return lab.settings().dnsServer(zone.address()).timers(new Timers(NEVER, NEVER));
  }

  private static String srv(int priority, UdpPeer server) {
    return "_sip._udp.pbx 1 SRV " + priority + " 1 " + server.address().getPort() + " host";
  }

  private static void answerProbes(UdpPeer server, int status) {
    server.onMessage(
        message -> {
          if (message.isRequest("OPTIONS")) {
            server.respond(message, status);
          }
        });
  }

  private void awaitUp(String role, String url, int addresses) {
    var gauge = lab.metrics.get("proxychain.proxy." + role + ".up").tag(role, url).gauge();
    await().atMost(UdpPeer.PATIENCE).until(() -> gauge.value() == addresses);
  }

  @Test
  void srvTargetsAreTriedInTurnAndFollowTheirTtl() throws IOException {
    zone.holds("host 1 A 127.0.0.1", srv(1, first), srv(2, second));
    lab.start(settings().upstream("sip:pbx.test"));
    awaitUp("upstream", "sip:pbx.test", 2);
    NatPhone alice = lab.phone("alice");

    TextRequest invite = alice.invite();
    first.respond(first.take(message -> message.isCopyOf(invite)), 503);
    second.respond(second.take(message -> message.isCopyOf(invite)), 200);
    assertThat(alice.finalResponse(invite).status()).isEqualTo(200);

    zone.holds("host 1 A 127.0.0.1", srv(2, second));
    awaitUp("upstream", "sip:pbx.test", 1);
    alice.isHungUpOn(alice.call(second), second);
  }

  @Test
  void statelessRetransmissionCancelAndAckGoWhereTheirInviteWent() throws IOException {
    zone.holds("host 1 A 127.0.0.1", srv(1, first), srv(1, second));
    lab.start(settings().stateless(true).trust("127.0.0.1").upstream("udp://pbx.test"));
    awaitUp("upstream", "udp://pbx.test:5060", 2);
    UdpPeer trunk = lab.peer();

    for (int n = 0; n < 40; n++) {
      TextRequest invite = trunk.request("INVITE", "alice");
      TextRequest cancel = Dialogs.cancel(invite);
      for (TextRequest request : List.of(invite, invite, cancel, cancel.replace("CANCEL", "ACK"))) {
        trunk.send(request.text(), lab.address());
      }
      Lab.flush(trunk, lab.address());
    }

    for (UdpPeer server : List.of(first, second)) {
      Lab.flush(server, lab.address());
      assertThat(
              server.received(message -> message.status() == 0).stream()
                  .collect(Collectors.groupingBy(m -> m.header("Call-ID"), Collectors.counting()))
                  .values())
          .isNotEmpty()
          .containsOnly(4L);
    }
  }

  @Test
  void statelessRouteFailsOverByProbesAndARingingCallStaysWhereItIs() throws IOException {
    answerProbes(first, 503);
    answerProbes(second, 200);
    lab.start(
        settings()
            .stateless(true)
            .probeInterval(Duration.ofMillis(500))
            .trust("127.0.0.1")
            .route("example.com", Lab.url(first))
            .route("example.com", Lab.url(second)));
    awaitUp("route", Lab.url(first), 0);
    UdpPeer trunk = lab.peer();
    TextRequest ringing = trunk.request("INVITE", "alice");
    trunk.send(ringing.text(), lab.address());
    second.take(message -> message.isCopyOf(ringing));

    answerProbes(first, 200);
    awaitUp("route", Lab.url(first), 1);
    TextRequest next = trunk.request("INVITE", "alice");
    trunk.send(Dialogs.cancel(ringing).text(), lab.address());
    trunk.send(next.text(), lab.address());

    second.take(message -> message.isCopyOf(Dialogs.cancel(ringing)));
    first.take(message -> message.isCopyOf(next));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyUpstreamIsSeenToBeSilentAndStillGetsItsCalls(boolean stateless) throws IOException {
    lab.start(
        settings()
            .stateless(stateless)
            .probeInterval(Duration.ofMillis(100))
            .upstream(Lab.url(first)));
    awaitUp("upstream", Lab.url(first), 0);

    lab.phone("alice").call(first);

    awaitUp("upstream", Lab.url(first), 1);
  }

  @ParameterizedTest
  @CsvSource({"502, 200", "408, 200", "503, 500", "486, 486"})
  void operatorChoosesWhichStatusesFailOver(int status, int outcome) throws IOException {
    second.onMessage(message -> second.respond(message, 200));
    lab.start(
        settings()
            .failoverOn(List.of(408, 502))
            .upstream(Lab.url(first))
            .upstream(Lab.url(second)));
    NatPhone alice = lab.phone("alice");

    TextRequest invite = alice.invite();
    first.respond(first.take(message -> message.isCopyOf(invite)), status);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(outcome);
  }

  @Test
  void ringingEndsAtItsLimitHoweverOftenItIsRepeatedAndDoesNotFailOver() throws IOException {
    lab.start(
        settings()
            .timers(new Timers(NEVER, NEVER).ringingAtMost(Duration.ofSeconds(1)))
            .failoverOn(List.of(408))
            .upstream(Lab.url(first))
            .upstream(Lab.url(second)));
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    WireMessage delivered = first.take(message -> message.isCopyOf(invite));

    await()
        .atMost(UdpPeer.PATIENCE)
        .pollInterval(Duration.ofMillis(50))
        .until(
            () -> {
              first.respond(delivered, 180);
              return !first.received(message -> message.isRequest("CANCEL")).isEmpty();
            });

    assertThat(alice.finalResponse(invite).status()).isEqualTo(408);
    assertThat(second.received(message -> true)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"pbx.test, 200", "host.test, 500"})
  void certificateMustNameTheDomainAndNotTheSrvTarget(
      String certified, int status, @TempDir Path folder) throws Exception {
    var authority = new TestAuthority();
    ServerSocket server =
        lab.own(
            authority
                .context(authority.issue(certified, certified))
                .getServerSocketFactory()
                .createServerSocket(0, 5, InetAddress.getLoopbackAddress()));
    server.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    zone.holds(
        "host 60 A 127.0.0.1",
        "pbx 60 NAPTR 1 1 s SIPS+D2T \"\" _sips._tcp.host",
        "_sips._tcp.host 60 SRV 0 0 " + server.getLocalPort() + " host");
    lab.start(
        settings()
            .listen("tls://127.0.0.1:0")
            .tls(authority.filesFor("sip.example.com", folder, false))
            .upstream("sip:pbx.test"));
    awaitUp("upstream", "sip:pbx.test", 1);
    first.onMessage(message -> first.respond(message, 200));
    NatPhone alice = lab.phone("alice");

    TextRequest invite = alice.invite();
    Socket connection = server.accept();
    lab.own(new Bridge(connection, first));

    assertThat(alice.finalResponse(invite).status()).isEqualTo(status);
  }
}
