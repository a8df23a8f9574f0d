package dev.proxychain.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Authenticator;
import dev.proxychain.Scheme;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.proxy.Flood.Bulk;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fills each table with the default limits, in the small heap that the build gives its tests. */
class FullTablesTest {
  private static final String STATELESS_AND_BULK =
      """
      false, NONE
      false, TEXT
      false, VIAS
      false, PARAMETERS
      true, NONE
      true, TEXT
      true, PARAMETERS
      """;

  @RegisterExtension final Lab lab = new Lab();
  private final TestIssuer issuer =
      new TestIssuer()
          .user("alice", Lab.PASSWORD)
          .user("bob", Lab.PASSWORD)
          .user("carol", Lab.PASSWORD);

  private ProxyBuilder settings(boolean stateless, UdpPeer pbx) {
    return lab.settings()
        .authentication(Authenticator.builder().credentials(issuer))
        .listen("tcp://127.0.0.1:0")
        .stateless(stateless)
        .upstream(Lab.url(pbx));
  }

  private Flood flood() throws IOException {
    return lab.own(new Flood(lab.lastListener()));
  }

  private static TextRequest hello(int number) {
    String user = "user" + number;
    String zeros = "0".repeat(32);
    return TextRequest.of("INVITE", user, user)
        .with(
            "Proxy-Authorization",
            "PC v=2, username=%s, realm=example.com, nap=%s, knock=%s"
                .formatted(user, zeros, zeros));
  }

  @ParameterizedTest
  @CsvSource(textBlock = STATELESS_AND_BULK)
  void requestsThatWaitForASilentServerLeaveCachedUsersAlone(boolean stateless, Bulk bulk)
      throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(settings(stateless, pbx));
    NatPhone alice = lab.phone("alice");
    alice.call(pbx);
    issuer.hold();

    assertThat(flood().untilRefused(n -> bulk.addedTo(hello(n))))
        .isBetween(bulk == Bulk.NONE ? 4000 : 20, 10_000);

    alice.hangUp(alice.call(pbx), pbx);
    issuer.release();
    var bob = new Caller(lab.peer(), lab.address(), "bob", Lab.PASSWORD, Scheme.PROXYCHAIN);
    TextRequest hello = bob.opening(bob.request("INVITE"));
    assertThat(
            lab.peer().exchange(hello.replace(";branch", ";rport;branch"), lab.address()).status())
        .isEqualTo(407);
  }

  @ParameterizedTest
  @CsvSource(textBlock = STATELESS_AND_BULK)
  void strangersThatWaitForAFilterLeaveRoomForOurUsers(boolean stateless, Bulk bulk)
      throws IOException {
    UdpPeer pbx = lab.peer();
    var late = new CompletableFuture<Optional<RoutingDecision.Reply>>();
    lab.own(() -> late.complete(Optional.empty()));
    RequestFilter slowForStrangers =
        (request, admission) ->
            admission.user() == null && admission.dialog() == null
                ? late
                : completedFuture(Optional.empty());
    lab.start(
        settings(stateless, pbx)
            .authentication(
                Authenticator.builder().credentials(issuer).onlyMethods(List.of("INVITE", "BYE")))
            .filter(slowForStrangers));

    flood().untilRefused(n -> bulk.addedTo(TextRequest.of("MESSAGE", "stranger", "call" + n)));

    assertThat(lab.metrics.get("proxychain.proxy.shed").counter().count()).isPositive();
    NatPhone alice = lab.phone("alice");
    alice.hangUp(alice.call(pbx), pbx);
  }

  @Test
  void anEmergencyCallPassesAFilterThatHasNoRoom() throws IOException {
    UdpPeer pbx = lab.peer();
    var late = new CompletableFuture<Optional<RoutingDecision.Reply>>();
    lab.own(() -> late.complete(Optional.empty()));
    RequestFilter stuck =
        new RequestFilter() {
          @Override
          public CompletableFuture<Optional<RoutingDecision.Reply>> filter(
              SipRequest request, Admission admission) {
            return late;
          }

          @Override
          public boolean mustPass(SipRequest request, Admission admission) {
            return request.requestUri().startsWith("sip:911@");
          }
        };
    lab.start(
        settings(false, pbx)
            .authentication(Authenticator.builder().credentials(issuer).onlyMethods(List.of("BYE")))
            .filter(stuck));
    // One Call-ID, so that they all wait with one worker.
    IntFunction<TextRequest> call =
        n ->
            TextRequest.of("INVITE", "stranger", "call" + n)
                .replace("Call-ID: call" + n, "Call-ID: one");
    flood().untilRefused(n -> Bulk.TEXT.addedTo(call.apply(n)));

    lab.peer().send(call.apply(-1).replace("sip:bob@", "sip:911@").text(), lab.address());

    assertThat(pbx.take(message -> message.isRequest("INVITE")).text())
        .startsWith("INVITE sip:911@");
  }

  @ParameterizedTest
  @EnumSource(Bulk.class)
  void transactionsThatNobodyAnswersLeaveRoomToEndACall(Bulk bulk) throws IOException {
    lab.start(
        lab.settings()
            .authentication(
                Authenticator.builder().credentials(issuer).onlyMethods(List.of("INVITE")))
            .listen("tcp://127.0.0.1:0"));
    UdpPeer bob = lab.phone("bob").registered().peer;
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(bob);
    UdpPeer carol = lab.phone("carol").registered().peer;
    carol.close();

    flood()
        .untilRefused(
            n ->
                bulk.addedTo(
                    TextRequest.of("MESSAGE", "stranger", "call" + n)
                        .replace("MESSAGE sip:bob@", "MESSAGE sip:carol@")));

    alice.isHungUpOn(call, bob);
  }

  @Test
  void aFullRegistrarStillRefreshesItsPhones() throws IOException {
    lab.start(
        SipProxy.builder()
            .probeInterval(Duration.ofHours(1))
            .withoutAuthentication(TestIssuer.REALM)
            .listen("udp://127.0.0.1:0")
            .listen("tcp://127.0.0.1:0"));
    NatPhone bob = lab.phone("bob").registered();

    int taken =
        flood()
            .untilRefused(
                n ->
                    TextRequest.of("REGISTER", "user" + n, "call" + n)
                        .replace(":5070>", ":5070>" + ";a".repeat(450)));

    assertThat(taken).isGreaterThan(1000);
    bob.registered();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void unfinishedMessagesAreRefusedBeforeTheyFillTheMemory(boolean stateless) throws IOException {
    int size = 1 << 20;
    UdpPeer pbx = lab.peer();
    lab.start(
        settings(stateless, pbx)
            .limits(new Limits(size, 20_000, Duration.ofMinutes(5), 4096, 200_000)));
    TextRequest head =
        TextRequest.of("MESSAGE", "stranger", "big")
            .replace("Length: 0", "Length: " + (size - 1000));
    byte[] allButTheEnd = Arrays.copyOf(head.bytes(), size - 1000);
    List<Socket> senders = new ArrayList<>();

    for (long sent = 0; sent < Heap.part(1); sent += size) {
      var socket = lab.own(new Socket());
      senders.add(socket);
      socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
      socket.connect(lab.lastListener());
      socket.getOutputStream().write(allButTheEnd);
    }

    // Which of them find room depends on the order in which they are read.
    await().atMost(UdpPeer.PATIENCE).until(() -> answered(senders).size() > senders.size() * 3 / 4);
    assertThat(Bridge.readMessage(answered(senders).get(0).getInputStream()))
        .startsWith("SIP/2.0 513");
    lab.phone("alice").call(pbx);
  }

  private static List<Socket> answered(List<Socket> sockets) throws IOException {
    List<Socket> answered = new ArrayList<>();
    for (Socket socket : sockets) {
      if (socket.getInputStream().available() > 0) {
        answered.add(socket);
      }
    }
    return answered;
  }

  @Test
  void aQueueOfLargeMessagesDropsTheRestAndRecovers() throws IOException {
    UdpPeer pbx = lab.peer();
    var release = new CompletableFuture<Optional<RoutingDecision.Reply>>();
    var entered = new CompletableFuture<Boolean>();
    RequestFilter holdsTheWorker =
        (request, admission) -> {
          entered.complete(true);
          return completedFuture(release.join());
        };
    lab.start(settings(false, pbx).filter(holdsTheWorker));
    NatPhone alice = lab.phone("alice");
    var connection = lab.own(new Socket());
    connection.connect(lab.lastListener());
    // Over a connection, so that the thread that it holds is not the one that reads UDP.
    lab.phone("carol", connection).invite();
    await().atMost(UdpPeer.PATIENCE).until(entered::isDone);
    Counter dropped =
        lab.metrics.get("proxychain.proxy.dropped").tag("cause", "queue_full").counter();

    try (var sender = new DatagramSocket()) {
      for (int n = 0; n < 100_000 && dropped.count() == 0; n++) {
        byte[] bytes = Bulk.TEXT.addedTo(TextRequest.of("ACK", "stranger", "call" + n)).bytes();
        sender.send(new DatagramPacket(bytes, bytes.length, lab.address()));
      }
    } finally {
      release.complete(Optional.empty());
    }

    assertThat(dropped.count()).isPositive();
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> lab.metrics.get("proxychain.proxy.backlog").gauge().value() == 0);
    alice.call(pbx);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageOfCountlessPartsIsRefusedUnread(boolean stateless) throws IOException {
    lab.start(settings(stateless, lab.peer()));
    NatPhone alice = lab.phone("alice");
    TextRequest many = alice.request("MESSAGE").with("Via", "a/b/c d" + ";a".repeat(2000));

    assertThat(alice.exchange(many).status()).isEqualTo(407);
    assertThat(alice.exchange(many.with("Subject", ",".repeat(50))).text())
        .startsWith("SIP/2.0 400 Too many values");
  }
}
