package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import io.netty.channel.epoll.Epoll;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UDP on 0.0.0.0. The build runs this on epoll and again on NIO. */
class WildcardTest {
  @RegisterExtension final Lab lab = new Lab();
  private final int port = UdpPeer.freeAddress().getPort();

  private ProxyBuilder wildcard() {
    return lab.settings().listen("udp://0.0.0.0:" + port).advertise("127.0.0.1");
  }

  /** Only Netty's library for Linux finds the addresses that no interface lists. */
  private InetSocketAddress address(int host) {
    assumeTrue(host == 1 || Epoll.isAvailable());
    return new InetSocketAddress("127.0.0." + host, port);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachPhoneHearsOnlyFromTheAddressThatItAsked(boolean stateless) throws IOException {
    lab.start(wildcard().stateless(stateless));
    var alice = new NatPhone(lab.peer(), address(2), "alice");
    var bob = new NatPhone(lab.peer(), address(3), "bob").registered();

    alice.hangUp(alice.call(bob.peer), bob.peer);
    NatPhone.Call call = alice.call(bob.peer);
    TextRequest bye = Dialogs.fromCallee("BYE", 1, call.delivered(), bob.peer);
    bob.send(bye);

    assertThat(List.of(call.ok().source(), alice.take("BYE").source())).containsOnly(address(2));
    assertThat(call.delivered().source()).isEqualTo(address(3));
  }

  @Test
  void replyToTheViaPortLeavesFromTheAddressThatWasAsked() throws IOException {
    lab.start(wildcard());
    UdpPeer listening = lab.peer();
    TextRequest request = listening.request("MESSAGE", "alice");

    lab.peer().send(request.text().replace(";rport", ""), address(2));

    assertThat(listening.take(message -> message.answers(request)).source()).isEqualTo(address(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void bindingKeepsItsAddressAcrossARestart(int host, @TempDir Path folder) throws IOException {
    SipProxy first = lab.start(wildcard().bindingsFile(folder.resolve("bindings")));
    var bob = new NatPhone(lab.peer(), address(host), "bob").registered();
    first.close();
    lab.start(wildcard().bindingsFile(folder.resolve("bindings")));

    lab.phone("alice").invite();

    assertThat(bob.take("INVITE").source()).isEqualTo(address(host));
  }

  /** Tokens of earlier releases name no address of ours, and so differ in the same way. */
  @Test
  void dialogGoesOnAtAnotherAddress() throws IOException {
    lab.start(wildcard());
    var bob = new NatPhone(lab.peer(), address(2), "bob").registered();
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(bob.peer);
    TextRequest bye = Dialogs.fromCallee("BYE", 1, call.delivered(), bob.peer);

    bob.peer.send(bye.text(), address(3));
    alice.peer.respond(alice.take("BYE"), 200);

    assertThat(bob.response(bye, 200).source()).isEqualTo(address(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void upstreamIsReachedAndRecognised(int host) throws IOException {
    UdpPeer pbx = lab.peer();
    var edge = SipProxy.builder().listen("udp://0.0.0.0:" + port).advertise("127.0.0.1");
    lab.start(edge.withoutAuthentication("example.com").upstream(Lab.url(pbx)));
    UdpPeer bob = lab.peer();
    bob.send(bob.request("REGISTER", "bob").text(), address(host));
    String path = pbx.take(message -> message.isRequest("REGISTER")).header("Path");

    pbx.send(pbx.request("MESSAGE", "alice").with("Route", path).text(), address(1));

    assertThat(bob.take(message -> message.isRequest("MESSAGE")).source()).isEqualTo(address(host));
  }

  @Test
  void moreAddressesThanItKeepsSocketsForAreStillServed() throws IOException {
    lab.start(wildcard());
    UdpPeer peer = lab.peer();

    for (int host = 2; host < 80; host++) {
      WireMessage reply = peer.exchange(peer.request("MESSAGE", "alice"), address(host));
      assertThat(reply.source()).isEqualTo(address(host < 2 + 64 ? host : 1));
    }
  }

  @Test
  void secondProxyCannotShareThePort() throws IOException {
    lab.start(wildcard());

    assertThatThrownBy(wildcard()::start).hasMessageContaining("Cannot listen on udp://0.0.0.0");
  }
}
