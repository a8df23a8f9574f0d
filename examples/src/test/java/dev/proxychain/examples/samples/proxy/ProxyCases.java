package dev.proxychain.examples.samples.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.Scheme;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls and refusals on the wire, with and without transactions. */
abstract class ProxyCases {
  private static final String PASSWORD = "correct horse";

  private final TestAuthority root = TestAuthority.root("Test CA", Instant.now());

  @AutoClose final UdpPeer alicePhone = new UdpPeer();
  @AutoClose final UdpPeer bobPhone = new UdpPeer();
  @AutoClose private final UdpPeer outsider = new UdpPeer();
  private final List<JainSipProxy> proxies = new ArrayList<>();
  private final Authenticator.Builder authenticator =
      Authenticator.builder()
          .credentials(new TestIssuer().user("alice", PASSWORD).user("bob", PASSWORD));
  private final boolean stateless;
  InetSocketAddress proxy;
  Caller alice;
  private Caller bob;

  /** An answered call. */
  private record Call(TextRequest invite, WireMessage received, WireMessage ok) {}

  ProxyCases(boolean stateless) {
    this.stateless = stateless;
  }

  @AfterEach
  void stopAndCheckThatNothingWasRelayed() {
    proxies.forEach(Loopback::stopSoon);
    assertThat(outsider.received(message -> true)).isEmpty();
  }

  @Test
  void callerHangsUp() throws Exception {
    startRegistrar(Map.of());
    Call call = call();

    assertThat(call.received.asRequest().requestUri()).isEqualTo("sip:bob@" + bobPhone.hostPort());
    assertThat(call.received.header("Max-Forwards")).isEqualTo("69");
    assertThat(call.ok.items("Via")).hasSize(1);
    assertCallerHangsUp(call);
  }

  @Test
  void calleeHangsUpWithItsOwnCredentials() throws Exception {
    startRegistrar(Map.of());
    TextRequest bye = Dialogs.fromCallee("BYE", 1, call().received, bobPhone);

    assertAnswered(bob.answered(bye), bobPhone, alicePhone);
  }

  @Test
  void cancelAndTheAckOfItsFailureReachTheCallee() throws Exception {
    startRegistrar(Map.of());
    TextRequest invite = alice.answered(alice.request("INVITE"));
    WireMessage ringing = ring(invite);

    alicePhone.send(Dialogs.cancel(invite).text(), proxy);
    WireMessage cancel = bobPhone.take(message -> message.isRequest("CANCEL"));
    bobPhone.respond(cancel, 200);
    bobPhone.respond(ringing, 487);

    assertThat(alicePhone.finalResponse(Dialogs.cancel(invite), proxy).status()).isEqualTo(200);
    assertThat(alicePhone.finalResponse(invite, proxy).status()).isEqualTo(487);
    WireMessage ack = bobPhone.take(message -> message.isRequest("ACK"));
    assertThat(List.of(cancel.items("Via").get(0), ack.items("Via").get(0)))
        .containsOnly(ringing.items("Via").get(0));
  }

  @Test
  void retransmittedOkReachesTheCaller() throws Exception {
    startRegistrar(Map.of());
    Call call = call();

    bobPhone.respond(call.received, 200);

    assertThat(alicePhone.finalResponse(call.invite, proxy).status()).isEqualTo(200);
  }

  @Test
  void retransmittedRegisterGetsTheSameAnswer() throws Exception {
    startRegistrar(Map.of());
    TextRequest register = alice.answered(alice.request("REGISTER").with("Expires", "60"));

    for (int i = 0; i < 2; i++) {
      assertThat(alicePhone.exchange(register, proxy).header("Contact")).endsWith(";expires=60");
    }
  }

  @Test
  void requestsThatCannotBeServedAreRefused() throws Exception {
    startRegistrar(Map.of());

    assertThat(statusOf(message().replace("Max-Forwards: 70", "Max-Forwards: 0"))).isEqualTo(483);
    assertThat(statusOf(message().replace("MESSAGE sip:", "MESSAGE sips:"))).isEqualTo(416);
    assertThat(statusOf(message().replace("MESSAGE sip:bob", "MESSAGE sip:eve"))).isEqualTo(480);
    assertThat(alice.complete(message().with("Proxy-Require", "a, b")).items("Unsupported"))
        .containsExactly("a", "b");
    assertBobGotNothingElse();
  }

  @Test
  void noHeaderChoosesTheNextHop() throws Exception {
    startRegistrar(Map.of());
    String elsewhere = "sip:eve@" + outsider.hostPort();
    bob.complete(bob.request("REGISTER").replace("sip:bob@" + bobPhone.hostPort(), elsewhere));

    assertThat(statusOf(message().replace("MESSAGE sip:bob@example.com", "MESSAGE " + elsewhere)))
        .isEqualTo(480);
    TextRequest routed =
        message()
            .with("Route", "<" + elsewhere + ";lr>")
            .with("P-Asserted-Identity", "<sip:boss@example.com>");
    WireMessage received = assertAnswered(withCredentials(routed), alicePhone, bobPhone);
    assertThat(received.asRequest().requestUri()).isEqualTo(elsewhere);
    assertThat(received.text()).doesNotContain("Route:", "boss");
  }

  @Test
  void tokenServesOnlyItsOwnDialogAndEnds() throws Exception {
    authenticator.onlyMethods(List.of("INVITE"));
    startRegistrar(Map.of());
    Call call = call();
    TextRequest info = Dialogs.fromCaller("INFO", 3, call.invite, call.ok);
    String bobsPort = "-" + bobPhone.address().getPort() + ".";

    for (TextRequest forged :
        List.of(
            info.replace("Call-ID: ", "Call-ID: x"),
            info.replace("tag=a1", "tag=a2"),
            info.replace(bobsPort, "-" + outsider.address().getPort() + "."),
            info.replace(";dialog=", ";other="))) {
      assertThat(alicePhone.exchange(UdpPeer.withNewBranch(forged), proxy).status()).isEqualTo(403);
    }
    TextRequest redirected = info.replace(bobPhone.hostPort(), outsider.hostPort());
    assertAnswered(redirected, alicePhone, bobPhone);
    assertThat(bobPhone.received(message -> message.isRequest("INFO")))
        .allMatch(m -> m.isCopyOf(redirected));
  }

  @Test
  void strayAckAndCancelGoNowhere() throws Exception {
    start(new Peer("udp", bobPhone.address()), Map.of());
    TextRequest ack = alice.request("ACK");

    alicePhone.send(ack.text(), proxy);
    alicePhone.send(
        UdpPeer.withNewBranch(ack)
            .replace("example.com>\r\nCall-ID", "example.com>;tag=x\r\nCall-ID")
            .text(),
        proxy);

    assertThat(alicePhone.exchange(alice.request("CANCEL"), proxy).status()).isEqualTo(481);
    assertBobGotNothingElse();
  }

  @Test
  void unchallengedMethodStaysInTheDomain() throws Exception {
    authenticator.onlyMethods(List.of("INVITE"));
    start(new Peer("udp", bobPhone.address()), Map.of());
    TextRequest foreign =
        message().replace("MESSAGE sip:bob@example.com", "MESSAGE sip:bob@example.net");

    assertThat(alicePhone.exchange(foreign, proxy).status()).isEqualTo(403);
    assertThat(
            assertAnswered(
                    alice.request("SUBSCRIBE").with("Event", "presence"), alicePhone, bobPhone)
                .headers("Record-Route"))
        .isEmpty();
    assertThat(bobPhone.received(message -> message.isCopyOf(foreign))).isEmpty();
  }

  @Test
  void responseCannotBeAimedAtAnotherAddress() throws Exception {
    startRegistrar(Map.of());
    Call call = call();
    String rport = "rport=" + alicePhone.address().getPort();
    assertThat(call.received.text()).contains(rport);
    String aimed = call.received.text().replace(rport, "rport=" + outsider.address().getPort());

    bobPhone.respond(new WireMessage(aimed, proxy), 200);
    bobPhone.respond(new WireMessage(aimed.replaceFirst("z9hG4bK", "z9hG4bKstray"), proxy), 200);

    assertCallerHangsUp(call);
    assertThat(outsider.received(message -> true)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "tls"})
  void phoneOnUdpCallsThroughAnUpstreamOnAConnection(String transport) throws Exception {
    start(startSecondProxy(transport, "localhost"), Map.of());

    Call first = call();
    assertThat(first.received.items("Record-Route")).hasSize(4);
    assertCallerHangsUp(first);

    // The upstream has no account.
    TextRequest bye = Dialogs.fromCallee("BYE", 1, call().received, bobPhone);
    bobPhone.send(bye.text(), first.received.source());
    alicePhone.respond(alicePhone.take(message -> message.isCopyOf(bye)), 200);
    assertThat(bobPhone.finalResponse(bye, proxy).status()).isEqualTo(200);
  }

  @Test
  void upstreamWithACertificateForAnotherNameGetsNothing() throws Exception {
    start(startSecondProxy("tls", "other.example.com"), Map.of());

    assertThat(statusOf(message())).isEqualTo(500);
    assertThat(bobPhone.received(message -> true)).isEmpty();
  }

  @Test
  void upstreamThatIsDownIsReportedAtOnce() throws Exception {
    Peer upstream = startSecondProxy("tcp", "localhost");
    proxies.remove(0).close();
    start(upstream, Map.of());

    assertThat(statusOf(alice.request("INVITE"))).isEqualTo(500);
  }

  @Test
  void overloadedCalleeIsNotTakenForAnOverloadedProxy() throws Exception {
    startRegistrar(Map.of());
    TextRequest request = alice.answered(message());

    alicePhone.send(request.text(), proxy);
    bobPhone.respond(bobPhone.take(message -> message.isCopyOf(request)), 503);

    assertThat(alicePhone.finalResponse(request, proxy).status()).isEqualTo(stateless ? 503 : 500);
  }

  void startRegistrar(Map<String, String> properties) throws Exception {
    start(null, properties);
    assertThat(bob.complete(bob.request("REGISTER")).status()).isEqualTo(200);
  }

  private void start(Peer upstream, Map<String, String> properties) throws Exception {
    var settings =
        new ProxySettings(
            List.of(Loopback.anyPort("udp")),
            upstream,
            stateless,
            WebTls.trusting(root.chain()),
            properties);
    proxies.add(JainSipProxy.start(settings, authenticator.build()));
    proxy = Loopback.addressOf(proxies.get(proxies.size() - 1));
    alice = new Caller(alicePhone, proxy, "alice", PASSWORD, Scheme.PROXYCHAIN);
    bob = new Caller(bobPhone, proxy, "bob", PASSWORD, Scheme.DIGEST);
  }

  /** Starts a proxy that passes everything from a connection to Bob's phone. */
  private Peer startSecondProxy(String transport, String certifiedName) throws Exception {
    TestAuthority own = root.issue(certifiedName, TestAuthority.keyPair("RSA-2048"), Instant.now());
    var settings =
        new ProxySettings(
            List.of(Loopback.anyPort(transport)),
            new Peer("udp", bobPhone.address()),
            stateless,
            WebTls.serving(own.key(), own.chain()),
            Map.of());
    proxies.add(JainSipProxy.startWithoutAuthentication(settings));
    return proxies.get(0).listeners().get(0);
  }

  WireMessage ring(TextRequest invite) {
    alicePhone.send(invite.text(), proxy);
    WireMessage received = bobPhone.take(message -> message.isCopyOf(invite));
    bobPhone.respond(received, 180);
    alicePhone.take(message -> message.status() == 180 && message.answers(invite));
    return received;
  }

  private Call call() {
    TextRequest invite = withCredentials(alice.request("INVITE"));
    WireMessage received = ring(invite);
    bobPhone.respond(received, 200);
    WireMessage ok = alicePhone.finalResponse(invite, proxy);
    assertThat(ok.status()).isEqualTo(200);
    TextRequest ack = Dialogs.fromCaller("ACK", 1, invite, ok);
    alicePhone.send(ack.text(), proxy);
    bobPhone.take(message -> message.isCopyOf(ack));
    return new Call(invite, received, ok);
  }

  private void assertCallerHangsUp(Call call) {
    TextRequest bye = alice.opening(Dialogs.fromCaller("BYE", 3, call.invite, call.ok));
    assertThat(assertAnswered(bye, alicePhone, bobPhone).headers("Route")).isEmpty();
  }

  /** Sends a request from one phone, answers it at the other, and returns it as it arrived. */
  private WireMessage assertAnswered(TextRequest request, UdpPeer from, UdpPeer to) {
    from.send(request.text(), proxy);
    WireMessage received = to.take(message -> message.isCopyOf(request));
    to.respond(received, 200, "Expires: 0");
    assertThat(from.finalResponse(request, proxy).status()).isEqualTo(200);
    assertThat(received.credentials()).isEmpty();
    return received;
  }

  // A good request goes last, so anything that was forwarded has arrived before it.
  private void assertBobGotNothingElse() {
    TextRequest last = withCredentials(message());
    assertAnswered(last, alicePhone, bobPhone);
    assertThat(bobPhone.received(message -> message.status() == 0))
        .allMatch(message -> message.isCopyOf(last));
  }

  /** Earns Alice a chain with a call that goes nowhere, and adds her answer to the request. */
  private TextRequest withCredentials(TextRequest request) {
    assertThat(statusOf(alice.request("INVITE").replace("Max-Forwards: 70", "Max-Forwards: 0")))
        .isEqualTo(483);
    return alice.opening(request);
  }

  private TextRequest message() {
    return alice.request("MESSAGE");
  }

  private int statusOf(TextRequest request) {
    return alice.complete(request).status();
  }
}
