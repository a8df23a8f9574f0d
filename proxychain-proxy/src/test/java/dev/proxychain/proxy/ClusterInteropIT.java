package dev.proxychain.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.proxy.cluster.ClusterSettings;
import dev.proxychain.proxy.cluster.StoreUrl;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.TlsFiles;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls and registrations across two proxies that share a real Redis. */
class ClusterInteropIT extends Clustered {
  private static final String ASSERTED = "P-Asserted-Identity";
  private static final String INSTANCE = ">;+sip.instance=\"<urn:uuid:1>\"";

  private Redis redis;
  private Node east;
  private Node west;

  @BeforeEach
  void startRedis() throws Exception {
    redis = new Redis(programs).start();
    east = new Node("east", redis);
    west = new Node("west", redis);
  }

  private void start() throws Exception {
    start(settings -> settings, settings -> settings);
  }

  private void start(UnaryOperator<ProxyBuilder> ofEast, UnaryOperator<ProxyBuilder> ofWest)
      throws Exception {
    east.start(ofEast);
    west.start(ofWest);
    east.awaitOther("up");
    west.awaitOther("up");
  }

  private NatPhone atWest(String user) {
    int before = (int) east.gauge("location.bindings");
    NatPhone phone = west.phone(user).registered();
    east.awaitCopies(before + 1);
    return phone;
  }

  private static TextRequest withParameters(TextRequest register, String parameters) {
    return register.replace(NatPhone.UNREACHABLE + ">", NatPhone.UNREACHABLE + parameters);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void callGoesThroughTheProxyThatHoldsTheFlow(boolean eastStateless, boolean westStateless)
      throws Exception {
    start(one -> one.stateless(eastStateless), one -> one.stateless(westStateless));
    NatPhone bob = atWest("bob");
    NatPhone alice = east.phone("alice");

    NatPhone.Call call =
        alice.call(alice.request("INVITE").with(ASSERTED, "<sip:carol@example.com>"), bob.peer);

    WireMessage delivered = call.delivered();
    assertThat(delivered.source()).isEqualTo(west.address);
    assertThat(delivered.asRequest().requestUri()).isEqualTo("sip:bob@" + NatPhone.UNREACHABLE);
    assertThat(delivered.headers(ASSERTED)).containsExactly("<sip:alice@example.com>");
    assertThat(delivered.text()).doesNotContain("Proxychain-Hop", "\nRoute:", "Authorization");
    alice.hangUp(call, bob.peer);
    assertThat(bob.peer.received(message -> message.isRequest("BYE")).get(0).headers(ASSERTED))
        .containsExactly("<sip:alice@example.com>");
    alice.isHungUpOn(alice.call(bob.peer), bob.peer);

    TextRequest invite = alice.invite();
    WireMessage ringing = bob.peer.take(message -> message.isCopyOf(invite));
    bob.peer.respond(ringing, 180);
    alice.response(invite, 180);
    alice.send(Dialogs.cancel(invite));
    WireMessage cancel = bob.take("CANCEL");
    assertThat(cancel.header("Via")).isEqualTo(ringing.header("Via"));
    bob.peer.respond(cancel, 200);
    bob.peer.respond(ringing, 487);
    assertThat(alice.finalResponse(invite).status()).isEqualTo(487);
    bob.peer.take(
        message -> message.isRequest("ACK") && message.header("Via").equals(ringing.header("Via")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"alice", "bob"})
  void callAcrossTheClusterIsListedOnceForEachAccountAndEndsAtBothProxies(String account)
      throws Exception {
    start();
    NatPhone bob = atWest("bob");
    NatPhone alice = east.phone("alice");
    alice.call(bob.peer);

    assertThat(
            List.of(east, west).stream()
                .mapToInt(node -> node.proxy.desk().endCalls(account, null).size())
                .sum())
        .isEqualTo(1);

    alice.peer.respond(alice.take("BYE"), 200);
    bob.peer.respond(bob.take("BYE"), 200);
    Hosting.soon().until(() -> east.gauge("calls") + west.gauge("calls") == 0);
  }

  @Test
  void withheldIdentityCrossesTheHopAndReachesNoPhone() throws Exception {
    UdpPeer edge = lab.own(new UdpPeer("127.0.0.2"));
    start(one -> one, one -> one.trust("127.0.0.2"));
    NatPhone bob = atWest("bob");
    NatPhone behindEdge = west.phone("bob", edge);
    behindEdge.complete(
        behindEdge
            .request("REGISTER")
            .replace(":9>", ":7>")
            .with("Path", "<sip:edge.example.net;lr>"));
    east.awaitCopies(2);
    NatPhone alice = east.phone("alice");

    TextRequest invite = alice.begin(alice.request("INVITE").with("Privacy", "id"));

    assertThat(bob.take("INVITE").headers(ASSERTED)).isEmpty();
    WireMessage atEdge = behindEdge.take("INVITE");
    assertThat(atEdge.headers(ASSERTED)).containsExactly("<sip:alice@example.com>");
    assertThat(atEdge.headers("Route")).containsExactly("<sip:edge.example.net;lr>");
    edge.respond(atEdge, 180, ASSERTED + ": <sip:bob@example.com>");
    assertThat(alice.response(invite, 180).headers(ASSERTED))
        .containsExactly("<sip:bob@example.com>");
    edge.respond(atEdge, 183, ASSERTED + ": <sip:bob@example.com>", "Privacy: id");
    assertThat(alice.response(invite, 183).headers(ASSERTED)).isEmpty();
  }

  @Test
  void onlyTheFirstProxyFilters() throws Exception {
    var refusal = Optional.of(new RoutingDecision.Reply(428, "Use Identity Header"));
    start(
        one -> one,
        one ->
            one.filter(
                (request, admission) ->
                    completedFuture(request.hasToTag() ? Optional.empty() : refusal)));
    NatPhone bob = atWest("bob");

    east.phone("alice").call(bob.peer);

    NatPhone carol = west.phone("carol");
    assertThat(carol.complete(carol.request("INVITE")).status()).isEqualTo(428);
  }

  @Test
  void realmsKeepTheirBordersAndAliasesAndNumbersRing() throws Exception {
    admin("realm add acme.example");
    admin("user add dave --password-stdin --alias sip:sales@example.com");
    admin("user number add dave +12025550142");
    admin("user add eve --password-stdin --realm acme.example");
    start();
    NatPhone dave = atWest("dave");
    dave.peer.onMessage(
        message -> {
          if (message.isRequest("INVITE")) {
            dave.peer.respond(message, 486);
          }
        });
    NatPhone alice = east.phone("alice");
    var eve =
        new Caller(lab.peer(), east.address, "eve", "acme.example", Lab.PASSWORD, Scheme.DIGEST);

    for (String callee :
        List.of("sip:sales@example.com", "sip:+12025550142@example.com", "sip:dave@127.0.0.1:9")) {
      Hosting.soon()
          .untilAsserted(
              () ->
                  assertThat(
                          alice
                              .complete(
                                  alice.request("INVITE").replace("sip:bob@example.com", callee))
                              .status())
                      .as(callee)
                      .isEqualTo(486));
    }
    TextRequest crossing =
        eve.request("INVITE")
            .replace("eve@example.com", "eve@acme.example")
            .replace("sip:bob@", "sip:dave@");
    Hosting.soon()
        .untilAsserted(
            () ->
                assertThat(eve.complete(UdpPeer.withNewBranch(crossing)).text())
                    .startsWith("SIP/2.0 403 Calls To That Realm"));
    assertThat(dave.requestsSoFar()).noneMatch(message -> message.text().contains("eve@"));
  }

  @Test
  void nobodyElseCanAskForAPhone() throws Exception {
    start(ClusterInteropIT::impatient, one -> one.trust("127.0.0.2"));
    NatPhone bob = atWest("bob");
    NatPhone carol = atWest("carol");
    NatPhone alice = east.phone("alice");
    NatPhone.Call call =
        alice.call(alice.request("INVITE").replace("sip:bob@", "sip:carol@"), carol.peer);
    TextRequest toBob = inviteOnTheHop(alice);
    TextRequest unproved = toBob.replace("Proxychain-Hop:", "Subject:");
    east.proxy.close();
    west.start();

    for (UdpPeer sender : List.of(lab.peer(), lab.own(new UdpPeer("127.0.0.2")))) {
      for (TextRequest request : List.of(toBob, unproved)) {
        sender.send(request.replace(";branch=", ";rport;branch=").text(), west.address);
        assertThat(sender.take(message -> message.status() >= 200).status()).isEqualTo(403);
      }
    }
    try (var atEast = new DatagramSocket(east.address)) {
      for (TextRequest request : List.of(unproved, toBob.replace("sip:alice@", "sip:boss@"))) {
        send(atEast, request.text());
        assertThat(receive(atEast, "SIP/2.0 ")).startsWith("SIP/2.0 403");
      }
      assertThat(bob.requestsSoFar()).noneMatch(message -> message.source().equals(west.address));
      send(atEast, toBob.text());
      bob.peer.take(
          message -> message.isRequest("INVITE") && message.source().equals(west.address));
    }
    // A phone chooses the Routes after the first in its dialog.
    east.start();
    TextRequest bye = Dialogs.fromCaller("BYE", 10, call.invite(), call.ok());
    TextRequest diverted = bye.replace(bye.headers("Route").get(1), toBob.headers("Route").get(0));
    assertThat(alice.complete(diverted).status()).isEqualTo(403);
  }

  /** Stops west, and returns what east then sends there for a call to Bob. */
  private TextRequest inviteOnTheHop(NatPhone caller) throws Exception {
    west.proxy.close();
    try (var atWest = new DatagramSocket(west.address)) {
      caller.invite();
      return new TextRequest(receive(atWest, "INVITE "));
    }
  }

  private void send(DatagramSocket socket, String text) throws Exception {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    socket.send(new DatagramPacket(bytes, bytes.length, west.address));
  }

  private static String receive(DatagramSocket socket, String start) throws Exception {
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    while (true) {
      var packet = new DatagramPacket(new byte[8192], 8192);
      socket.receive(packet);
      String text = new String(packet.getData(), 0, packet.getLength(), StandardCharsets.UTF_8);
      if (text.startsWith(start)) {
        return text;
      }
    }
  }

  @Test
  void disabledAccountsBindingsEndEverywhere() throws Exception {
    admin("user add frank --password-stdin");
    start();
    NatPhone frank = atWest("frank");

    admin("user disable frank");

    west.await("bindings", 0);
    east.awaitCopies(0);
    NatPhone alice = east.phone("alice");
    assertThat(alice.complete(alice.request("INVITE").replace("sip:bob@", "sip:frank@")).status())
        .isEqualTo(480);
    assertThat(frank.requestsSoFar()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"contact", "instance", "call-id"})
  void phoneThatMovesRingsOnce(String keeps) throws Exception {
    start();
    NatPhone before = west.phone("bob");
    TextRequest first =
        withParameters(before.request("REGISTER"), keeps.equals("instance") ? INSTANCE : ">");
    before.complete(first);
    east.awaitCopies(1);
    NatPhone after = east.phone("bob", before.peer);
    TextRequest second =
        switch (keeps) {
          case "contact" -> after.request("REGISTER");
          case "instance" -> withParameters(after.request("REGISTER"), "9" + INSTANCE);
          default -> withParameters(Dialogs.retry(Dialogs.retry(first)), "9>");
        };

    assertThat(after.complete(second).headers("Contact")).hasSize(1);

    west.await("bindings", 0);
    east.awaitCopies(0);
    west.phone("alice").call(after.peer);
    assertThat(after.requestsSoFar())
        .filteredOn(message -> message.isRequest("INVITE"))
        .extracting(WireMessage::source)
        .containsOnly(east.address);
  }

  @Test
  void devicesAtBothProxiesRingAndAreListedAndRemovedTogether() throws Exception {
    start();
    NatPhone far = atWest("bob");
    NatPhone near = east.phone("bob");
    assertThat(near.complete(withParameters(near.request("REGISTER"), "9>")).headers("Contact"))
        .hasSize(2);
    NatPhone alice = east.phone("alice");
    alice.invite();
    far.peer.respond(far.take("INVITE"), 180);
    near.peer.respond(near.take("INVITE"), 200);
    assertThat(far.take("CANCEL").header("Reason")).contains("cause=200");

    TextRequest removal =
        near.request("REGISTER").replace("<sip:bob@127.0.0.1:9>", "*").with("Expires", "0");
    assertThat(near.complete(removal).headers("Contact")).isEmpty();

    assertThat(alice.complete(alice.request("INVITE")).status()).isEqualTo(480);
    west.await("bindings", 0);
  }

  @Test
  void deviceWithAFlowAtEachProxyRingsOnTheOtherWhenOneHasClosed() throws Exception {
    start(one -> one, one -> one.listen("tcp://127.0.0.1:0"));
    NatPhone overUdp = east.phone("bob");
    overUdp.complete(withParameters(overUdp.request("REGISTER"), INSTANCE + ";reg-id=1"));
    west.awaitCopies(1);
    UdpPeer peer = lab.peer();
    try (Bridge bridge = bridgeToWest(peer)) {
      var overTcp = new NatPhone(peer, bridge.address(), "bob");
      overTcp.complete(withParameters(overTcp.request("REGISTER"), INSTANCE + ";reg-id=2"));
      east.awaitCopies(1);

      east.phone("alice").call(peer);
      assertThat(overUdp.requestsSoFar()).isEmpty();
    }
    west.await("connections", 0);

    assertThat(east.phone("alice").call(overUdp.peer).delivered().source()).isEqualTo(east.address);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void udpPhoneIsCalledDirectlyWhileItsProxyIsDown(boolean stateless) throws Exception {
    start(one -> one.stateless(stateless), one -> one);
    NatPhone bob = atWest("bob");
    NatPhone alice = east.phone("alice");
    NatPhone.Call earlier = alice.call(bob.peer);

    west.proxy.close();
    east.awaitOther("down");
    NatPhone.Call meanwhile = alice.call(bob.peer);
    west.start();
    east.awaitOther("up");

    assertThat(meanwhile.delivered().source()).isEqualTo(east.address);
    alice.hangUp(meanwhile, bob.peer);
    alice.hangUp(earlier, bob.peer);
    assertThat(alice.call(bob.peer).delivered().source()).isEqualTo(west.address);
  }

  @Test
  void phoneBehindNatRingsOnceItsProxyIsBack() throws Exception {
    start(ClusterInteropIT::impatient, one -> one);
    NatPhone bob = atWest("bob");
    west.proxy.close();
    east.awaitOther("down");
    NatPhone alice = east.phone("alice");

    TextRequest invite = alice.invite();
    assertThat(bob.take("INVITE").source()).isEqualTo(east.address);
    west.start();

    bob.peer.respond(
        bob.peer.take(message -> message.isCopyOf(invite) && message.source().equals(west.address)),
        200);
    assertThat(alice.finalResponse(invite).status()).isEqualTo(200);
  }

  @Test
  void callThatHasWaitedForAProxyFollowsThePhoneThatMovedMeanwhile() throws Exception {
    start(ClusterInteropIT::impatient, one -> one);
    NatPhone bob = atWest("bob");
    NatPhone alice = east.phone("alice");
    inviteOnTheHop(alice);

    east.phone("bob", bob.peer).registered();
    west.start();

    WireMessage delivered = bob.peer.take(message -> message.items("Record-Route").size() == 3);
    assertThat(delivered.source()).isEqualTo(east.address);
    assertThat(delivered.headers(ASSERTED)).containsExactly("<sip:alice@example.com>");
    bob.peer.respond(delivered, 200);
    alice.peer.take(message -> message.status() == 200);
    alice.isHungUpOn(new NatPhone.Call(null, delivered, null), bob.peer);
  }

  @Test
  void drainingProxyStillConnectsThePhonesThatOnlyItCanReach() throws Exception {
    start(one -> one, one -> one.listen("tcp://127.0.0.1:0"));
    UdpPeer bob = lab.peer();
    new NatPhone(bob, lab.own(bridgeToWest(bob)).address(), "bob").registered();
    east.awaitCopies(1);

    west.proxy.drain(Duration.ZERO);

    east.awaitOther("down");
    east.phone("alice").call(bob);
    NatPhone carol = west.phone("carol");
    assertThat(carol.exchange(carol.request("INVITE")).status()).isEqualTo(503);
  }

  @Test
  void operatorEndsACallAtEitherProxy() throws Exception {
    start();
    NatPhone bob = atWest("bob");
    NatPhone alice = east.phone("alice");

    for (Node proxy : List.of(east, west)) {
      String callId = alice.call(bob.peer).ok().header("Call-ID");
      assertThat(proxy.desk().endCalls(proxy.equals(east) ? "alice" : "bob", callId)).hasSize(1);

      for (NatPhone phone : List.of(alice, bob)) {
        phone.peer.respond(
            phone.peer.take(
                message -> message.isRequest("BYE") && message.header("Call-ID").equals(callId)),
            200);
      }
      east.await("calls", 0);
      west.await("calls", 0);
    }
  }

  @Test
  void deviceCanBeDroppedWhileItsProxyIsDown() throws Exception {
    start();
    NatPhone bob = atWest("bob");
    bob.complete(withParameters(bob.request("REGISTER"), "9>"));
    east.awaitCopies(2);
    west.proxy.close();
    east.awaitOther("down");

    east.desk().dropDevice("bob", "sip:bob@127.0.0.1:9");

    assertThat(east.phone("alice").call(bob.peer).delivered().text())
        .startsWith("INVITE sip:bob@127.0.0.1:99 ");
    west.start().await("bindings", 1);
  }

  private Bridge bridgeToWest(UdpPeer phone) throws Exception {
    return new Bridge(
        new Socket(InetAddress.getLoopbackAddress(), west.proxy.endpoints().get(1).port()), phone);
  }

  private static ProxyBuilder impatient(ProxyBuilder settings) {
    return settings.timers(new Timers(Timers.DEFAULT.ringing(), Duration.ofMillis(200)));
  }

  @Test
  void probesFindAProxyThatStopsWhileTheStoreIsDown() throws Exception {
    start(one -> one.probeInterval(Duration.ofMillis(200)), one -> one);
    NatPhone bob = atWest("bob");
    redis.kill();

    west.proxy.close();

    east.awaitOther("down");
    assertThat(east.phone("alice").call(bob.peer).delivered().source()).isEqualTo(east.address);
    west.start();
    east.awaitOther("up");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "tls"})
  void proxiesCanKeepToAListenerOfTheirOwn(String transport) throws Exception {
    Path certificate = certificate("");
    var files = new TlsFiles(certificate, folder.resolve("key.pem"), certificate, false);
    Endpoint own = Endpoint.parse(transport + "://127.0.0.1:0");
    StoreUrl url = StoreUrl.parse("redis://" + redis.address());
    Function<Path, ClusterSettings> store =
        bundle -> new ClusterSettings(url, bundle, own, null, null, null, null, null);
    east = new Node("east", store);
    west = new Node("west", store);
    start(one -> one.tls(files), one -> one.tls(files));
    NatPhone bob = atWest("bob");
    NatPhone alice = east.phone("alice");

    NatPhone.Call call = alice.call(bob.peer);

    assertThat(call.delivered().items("Via").get(1)).startsWithIgnoringCase("SIP/2.0/" + transport);
    assertThat(call.delivered().headers(ASSERTED)).containsExactly("<sip:alice@example.com>");
    alice.hangUp(call, bob.peer);
    alice.isHungUpOn(alice.call(bob.peer), bob.peer);
  }
}
