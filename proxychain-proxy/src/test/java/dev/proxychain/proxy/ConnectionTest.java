package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TCP, IPv6, and the limits that keep one peer from harming the others. */
class ConnectionTest {
  @RegisterExtension final Lab lab = new Lab();

  private ProxyBuilder withTcp() {
    return lab.settings().listen("tcp://127.0.0.1:0");
  }

  private static Limits limits(int connections, Duration idle, int backlog, int transactions) {
    return new Limits(Limits.DEFAULT.maxMessageBytes(), connections, idle, backlog, transactions);
  }

  private Socket connect() throws IOException {
    var socket = lab.own(new Socket());
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    socket.connect(lab.lastListener());
    return socket;
  }

  private static String exchange(Socket socket, TextRequest request) throws IOException {
    socket.getOutputStream().write(request.bytes());
    return Bridge.readMessage(socket.getInputStream());
  }

  private double connections() {
    return lab.metrics.get("proxychain.proxy.connections").gauge().value();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tcpPhoneIsReachedOverItsOwnConnectionOrNotAtAll(boolean stateless) throws IOException {
    lab.start(withTcp().stateless(stateless));
    Socket connection = connect();
    NatPhone bob = lab.phone("bob", connection).registered();
    NatPhone alice = lab.phone("alice");

    NatPhone.Call call = alice.call(bob.peer);
    assertThat(call.delivered().items("Via").get(0)).startsWith("SIP/2.0/TCP");
    assertThat(call.delivered().items("Record-Route")).hasSize(2);
    alice.isHungUpOn(call, bob.peer);
    alice.hangUp(alice.call(bob.peer), bob.peer);

    connection.close();
    await().atMost(UdpPeer.PATIENCE).until(() -> connections() == 0);
    assertThat(alice.finalResponse(alice.invite()).status()).isEqualTo(480);
  }

  @Test
  void tcpPhoneThatRegistersAgainAfterARestartIsHungUpOn() throws IOException {
    SipProxy first = lab.start(withTcp());
    int tcpPort = lab.lastListener().getPort();
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(lab.phone("bob", connect()).registered().peer);

    first.close();
    lab.start(lab.settings(first.address().getPort()).listen("tcp://127.0.0.1:" + tcpPort));

    alice.hangUp(call, lab.phone("bob", connect()).registered().peer);
  }

  @Test
  void oneConnectionToATcpUpstreamServesBothDirectionsAfterAFailover() throws IOException {
    var listener = lab.own(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()));
    var unlistened = lab.own(new Socket());
    unlistened.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    lab.start(
        withTcp()
            .upstream("tcp://127.0.0.1:" + unlistened.getLocalPort())
            .upstream("tcp://127.0.0.1:" + listener.getLocalPort()));
    NatPhone alice = lab.phone("alice");
    UdpPeer pbx = lab.peer();

    TextRequest message = alice.begin(alice.request("MESSAGE"));
    lab.own(new Bridge(listener.accept(), pbx));
    pbx.respond(pbx.take(delivered -> delivered.isCopyOf(message)), 202);

    assertThat(alice.finalResponse(message).status()).isEqualTo(202);
    alice.isHungUpOn(alice.call(pbx), pbx);
    NatPhone onTheSameHost = lab.phone("carol", connect());
    assertThat(onTheSameHost.exchange(onTheSameHost.request("INVITE")).status()).isEqualTo(407);
  }

  @Test
  void ipv6PhonesAreReachedFromIpv4() throws IOException {
    InetAddress ipv6 = IpAddresses.literal("::1");
    assumeTrue(NetworkInterface.getByInetAddress(ipv6) != null, "this machine has no IPv6");
    SipProxy proxy = lab.start(lab.settings().listen("udp://[::1]:0").listen("tcp://[::1]:0"));
    NatPhone bob = lab.phone("bob", connect()).registered();
    NatPhone alice = lab.phone("alice");

    NatPhone.Call call = alice.call(bob.peer);
    assertThat(call.delivered().items("Record-Route").get(0)).contains("@[::1]:");
    assertThat(call.delivered().items("Record-Route").get(1)).contains("@127.0.0.1:");
    alice.isHungUpOn(call, bob.peer);

    var socket = lab.own(new DatagramSocket(0, ipv6));
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    byte[] ping =
        alice.request("OPTIONS").replace("sip:bob@example.com SIP", "sip:[::1] SIP").bytes();
    socket.send(new DatagramPacket(ping, ping.length, ipv6, proxy.endpoints().get(1).port()));
    var pong = new DatagramPacket(new byte[2000], 2000);
    socket.receive(pong);
    assertThat(new String(pong.getData(), 0, pong.getLength(), UTF_8))
        .startsWith("SIP/2.0 200")
        .contains("received=::1");
  }

  @Test
  void idleConnectionIsClosedUnlessItCarriesARegistration() throws IOException {
    lab.start(withTcp().limits(limits(100, Duration.ofSeconds(3), 100, 100)));
    NatPhone bob = lab.phone("bob", connect()).registered();
    Socket idle = connect();

    idle.getOutputStream().write("\r\n\r\nINVITE sip:".getBytes(UTF_8));

    assertThat(idle.getInputStream().readAllBytes()).asString().isEqualTo("\r\n");
    lab.phone("alice").call(bob.peer);
  }

  @Test
  void oneAddressGetsHalfOfTheConnections() throws IOException {
    lab.start(withTcp().limits(limits(2, Duration.ofHours(1), 100, 100)));
    Socket first = connect();
    NatPhone bob = lab.phone("bob", first).registered();

    assertThat(connect().getInputStream().read()).isEqualTo(-1);

    bob.registered();
    first.close();
    await().atMost(UdpPeer.PATIENCE).until(() -> connections() == 0);
    lab.phone("bob", connect()).registered();
  }

  @Test
  void peerThatStopsReadingIsCutOffAndDelaysNobody() throws IOException {
    lab.start(withTcp());
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();
    Socket stalled = connect();
    // Each response repeats the long From, and is never read.
    byte[] request =
        alice.request("MESSAGE").replace("From: ", "From: " + "x".repeat(16_000) + " ").bytes();

    assertThatThrownBy(
            () -> {
              for (int n = 0; n < 5000; n++) {
                stalled.getOutputStream().write(request);
                if (n % 100 == 0) {
                  alice.call(bob.peer);
                }
              }
            })
        .isInstanceOf(SocketException.class);
    alice.call(bob.peer);
  }

  @Test
  void oversizedOrUnframeableMessageIsAnsweredAndItsConnectionClosed() throws IOException {
    lab.start(withTcp());
    NatPhone alice = lab.phone("alice");
    TextRequest message = alice.request("MESSAGE");
    Socket oversized = connect();

    assertThat(alice.exchange(message.with("X-Pad", "x".repeat(40_000))).status()).isEqualTo(513);
    assertThat(exchange(oversized, message.replace("Length: 0", "Length: 5000000")))
        .startsWith("SIP/2.0 513");
    assertThat(exchange(connect(), message.replace("Length: 0", "Length: -1")))
        .startsWith("SIP/2.0 400");
    assertThat(oversized.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void atTheTransactionLimitNewRequestsAreShedAndCallsGoOn() throws IOException {
    lab.start(lab.settings().limits(limits(2, Duration.ofHours(1), 100, 1)));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();
    NatPhone.Call call = alice.call(bob.peer);

    WireMessage shed = alice.finalResponse(alice.invite());

    assertThat(shed.status()).isEqualTo(503);
    assertThat(Integer.parseInt(shed.header("Retry-After"))).isBetween(1, 10);
    alice.isHungUpOn(call, bob.peer);
  }

  @Test
  void backlogIsShedBeforeAuthenticationAndServiceResumes() throws IOException {
    var release = new CompletableFuture<Optional<RoutingDecision.Reply>>();
    var entered = new AtomicBoolean();
    RequestFilter holdsTheWorker =
        (request, admission) -> {
          entered.set(true);
          return completedFuture(release.join());
        };
    lab.start(withTcp().limits(limits(2, Duration.ofHours(1), 5, 100)).filter(holdsTheWorker));
    NatPhone alice = lab.phone("alice");
    lab.phone("bob").registered();
    TextRequest answered = alice.answered(alice.request("REGISTER"));
    TextRequest unanswered = alice.request("REGISTER");
    TextRequest answeredMessage =
        alice.answered(alice.request("MESSAGE").replace("bob@", "nobody@"));
    // Over a connection, so that the thread that it holds is not the one that reads UDP.
    lab.phone("carol", connect()).invite();
    await().atMost(UdpPeer.PATIENCE).untilTrue(entered);

    List<TextRequest> burst = Stream.generate(() -> alice.request("MESSAGE")).limit(50).toList();
    // The queue keeps one copy of what is sent twice, once it is long.
    burst.subList(0, 39).forEach(alice::send);
    alice.send(burst.get(36));
    alice.send(answered);
    burst.subList(39, 43).forEach(alice::send);
    alice.send(unanswered);
    alice.send(answeredMessage);
    burst.subList(43, 50).forEach(alice::send);
    try {
      await()
          .atMost(UdpPeer.PATIENCE)
          .until(() -> lab.metrics.get("proxychain.proxy.backlog").gauge().value() == 53);
    } finally {
      release.complete(Optional.empty());
    }

    List<Integer> statuses =
        burst.stream().map(sent -> alice.finalResponse(sent).status()).toList();
    assertThat(statuses.subList(0, 44)).containsOnly(503);
    assertThat(statuses.subList(44, 50)).containsOnly(407);
    assertThat(alice.finalResponse(answered).status()).isEqualTo(200);
    assertThat(alice.finalResponse(unanswered).status()).isEqualTo(401);
    assertThat(alice.finalResponse(answeredMessage).status()).isEqualTo(480);
  }
}
