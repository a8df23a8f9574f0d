package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DrainAndReloadTest {
  @RegisterExtension final Lab lab = new Lab();

  private CompletableFuture<Boolean> drain(SipProxy proxy, Duration limit) {
    var drained = new CompletableFuture<Boolean>();
    new Thread(
            () -> {
              try {
                drained.complete(proxy.drain(limit));
              } catch (InterruptedException e) {
                drained.completeExceptionally(e);
              }
            })
        .start();
    Hosting.soon().until(() -> lab.desk().status().state() == ProxyStatus.State.DRAINING);
    return drained;
  }

  @Test
  void drainRefusesNewWorkAndLetsOpenCallsFinish() throws IOException {
    UdpPeer pbx = lab.peer();
    SipProxy proxy = lab.start(lab.settings().upstream(Lab.url(pbx)));
    NatPhone alice = lab.phone("alice");
    NatPhone.Call established = alice.call(pbx);
    TextRequest invite = alice.invite();
    WireMessage ringing = pbx.take(message -> message.isCopyOf(invite));
    pbx.respond(ringing, 180);

    CompletableFuture<Boolean> drained = drain(proxy, UdpPeer.PATIENCE);

    TextRequest ping = alice.request("OPTIONS").replace("OPTIONS sip:bob@", "OPTIONS sip:");
    assertThat(Stream.of(ping, alice.request("INVITE"), alice.request("REGISTER")))
        .allMatch(request -> alice.exchange(request).status() == 503);
    alice.hangUp(established, pbx);
    assertThat(drained).isNotDone();
    pbx.respond(ringing, 200);
    alice.response(invite, 200);
    assertThat(drained.join()).isTrue();
  }

  @Test
  void statelessProxyDoesNotRefuseTheRepeatOfAnInviteThatHasGoneOn() throws IOException {
    UdpPeer pbx = lab.peer();
    SipProxy proxy = lab.start(lab.settings().stateless(true).upstream(Lab.url(pbx)));
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    pbx.take(message -> message.isCopyOf(invite));
    var unused = drain(proxy, UdpPeer.PATIENCE);
    assertThat(alice.exchange(alice.request("INVITE")).status()).isEqualTo(503);

    alice.send(invite);

    pbx.respond(pbx.take(message -> message.isCopyOf(invite)), 200);
    alice.response(invite, 200);
  }

  @Test
  void drainEndsAtItsLimit() throws IOException {
    UdpPeer pbx = lab.peer();
    SipProxy proxy = lab.start(lab.settings().upstream(Lab.url(pbx)));
    lab.phone("alice").invite();
    pbx.respond(pbx.take(message -> message.isRequest("INVITE")), 180);

    assertThat(drain(proxy, Duration.ofMillis(200)).join()).isFalse();
  }

  @Test
  void reloadMovesNewCallsAndLeavesThoseInProgress() throws IOException {
    UdpPeer old = lab.peer();
    UdpPeer next = lab.peer();
    SipProxy proxy =
        lab.start(
            lab.settings()
                .upstream(Lab.url(old))
                .dns(host -> new InetAddress[] {InetAddress.getLoopbackAddress()}));
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(old);
    String name = "udp://pbx.test:" + next.address().getPort();

    proxy.reload(SipProxy.builder().upstream(name));

    alice.call(next);
    alice.isHungUpOn(call, old);
    assertThat(old.exchange(old.request("INVITE", "x"), lab.address()).status()).isEqualTo(407);
    assertThat(lab.metrics.get("proxychain.proxy.upstream.up").gauges())
        .extracting(gauge -> gauge.getId().getTag("upstream"))
        .containsExactly(name);
  }

  @Test
  void reloadGivesAndTakesTrust() throws IOException {
    SipProxy proxy = lab.start(lab.settings());
    UdpPeer sbc = lab.peer();

    proxy.reload(SipProxy.builder().trust("127.0.0.0/8"));
    assertThat(sbc.exchange(sbc.request("INVITE", "x"), lab.address()).status()).isEqualTo(480);
    proxy.reload(SipProxy.builder());
    assertThat(sbc.exchange(sbc.request("INVITE", "x"), lab.address()).status()).isEqualTo(407);
  }

  @Test
  void reloadThatDoesNotFitChangesNothing() throws IOException {
    UdpPeer pbx = lab.peer();
    SipProxy proxy = lab.start(lab.settings().upstream(Lab.url(pbx)));

    assertThatThrownBy(() -> proxy.reload(SipProxy.builder().upstream("tcp://127.0.0.1:9")))
        .hasMessageContaining("restart with a --listen");
    assertThatThrownBy(() -> proxy.reload(SipProxy.builder().trust("sbc.example.net")))
        .hasMessageContaining("--tls-ca");

    lab.phone("alice").call(pbx);
  }
}
