package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class EventsTest {
  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private EventLines events;

  @BeforeEach
  void nameTheFile() {
    events = new EventLines(folder.resolve("events"));
  }

  private ProxyBuilder settings() {
    return lab.settings().events(events.file());
  }

  @Test
  void callHasAStartAnAnswerAndAnEnd() throws IOException {
    lab.start(settings());
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();

    NatPhone.Call call = alice.call(bob.peer);
    alice.hangUp(call, bob.peer);

    Map<String, String> common =
        Map.of(
            "realm", "example.com",
            "user", "alice",
            "direction", "outgoing",
            "source", Lab.url(alice.peer),
            "callId", call.ok().header("Call-ID"),
            "from", "sip:alice@example.com",
            "to", "sip:bob@example.com",
            "nextHop", Lab.url(bob.peer));
    Map<String, String> end = events.await("call_ended");
    assertThat(events.await("call_started")).containsAllEntriesOf(common);
    assertThat(events.await("call_answered")).containsAllEntriesOf(common);
    assertThat(end)
        .containsAllEntriesOf(common)
        .contains(entry("status", "200"), entry("cause", "caller"));
    assertThat(end.get("duration")).matches("\\d+\\.\\d{3}");
    assertThat(Instant.parse(end.get("time")))
        .isBetween(Instant.now().minusSeconds(600), Instant.now());
    assertThat(events.all())
        .extracting(event -> event.get("event").getAsString())
        .containsExactly("registered", "call_started", "call_answered", "call_ended");
    assertThat(lab.metrics.get("proxychain.proxy.calls").gauge().value()).isZero();
  }

  @Test
  void busyCallEndsWithItsStatusAndIsNoRefusal() throws IOException {
    lab.start(settings());
    NatPhone bob = lab.phone("bob").registered();
    lab.phone("alice").invite();
    bob.peer.respond(bob.take("INVITE"), 486);

    assertThat(events.await("call_ended"))
        .contains(entry("status", "486"), entry("duration", "0"), entry("cause", "failed"));
    assertThat(events.all()).noneMatch(event -> event.has("reason"));
  }

  @Test
  void callFromATrustedPeerIsTheCallees() throws IOException {
    lab.start(settings().trust("127.0.0.2"));
    NatPhone bob = lab.phone("bob").registered();
    UdpPeer carrier = lab.own(new UdpPeer("127.0.0.2"));
    carrier.send(carrier.request("INVITE", "+15550100").text(), lab.address());
    bob.take("INVITE");

    assertThat(events.await("call_started"))
        .contains(entry("user", "bob"), entry("direction", "incoming"));
  }

  @Test
  void callFromBeforeARestartStillHasItsEnd() throws IOException {
    UdpPeer pbx = lab.peer();
    int port = UdpPeer.freeAddress().getPort();
    SipProxy first = lab.start(lab.settings(port).upstream(Lab.url(pbx)));
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(pbx);
    first.close();
    lab.start(lab.settings(port).upstream(Lab.url(pbx)).events(events.file()));

    alice.isHungUpOn(call, pbx);

    assertThat(events.await("call_ended"))
        .contains(
            entry("callId", call.ok().header("Call-ID")),
            entry("cause", "callee"),
            entry("from", "sip:alice@example.com"))
        .doesNotContainKey("duration");
  }

  @Test
  void registrationsAreToldByARegistrarAndByAnEdge() throws IOException {
    SipProxy registrar = lab.start(settings());
    NatPhone bob = lab.phone("bob").registered();
    bob.complete(bob.request("REGISTER").with("Expires", "0"));
    registrar.close();
    UdpPeer pbx = lab.peer();
    lab.start(settings().upstream(Lab.url(pbx)));
    lab.phone("carol").registerAt(pbx);

    assertThat(events.await("registered", 2))
        .extracting(event -> event.get("user") + " " + event.get("expires"))
        .containsExactly("bob 3600", "carol 3600");
    assertThat(events.await("unregistered"))
        .contains(
            entry("user", "bob"),
            entry("source", Lab.url(bob.peer)),
            entry("contact", "sip:bob@" + NatPhone.UNREACHABLE));
  }

  @Test
  void aSendersTextStaysInsideItsOwnLine() throws IOException {
    lab.start(settings());
    UdpPeer stranger = lab.peer();
    TextRequest request =
        stranger.request("INVITE", "a%22%7D%0A%7B%E2%80%A8").replace("Forwards: 70", "Forwards: 0");
    stranger.exchange(request, lab.address());

    assertThat(events.await("refused"))
        .contains(entry("reason", "too_many_hops"), entry("user", "a\"}\n{\u2028"));
    assertThat(events.all()).hasSize(1);
  }

  @Test
  void rotatedFileIsFollowedWithoutASignal() throws IOException {
    lab.start(settings());
    lab.phone("alice").registered();
    events.await("registered");
    Path rotated = Files.move(events.file(), folder.resolve("events.1"));

    lab.phone("bob").registered();
    assertThat(events.await("registered")).contains(entry("user", "bob"));
    // As logrotate's copytruncate does.
    Files.write(events.file(), new byte[0]);
    lab.phone("carol").registered();

    assertThat(events.await("registered")).contains(entry("user", "carol"));
    assertThat(new EventLines(rotated).all()).hasSize(1);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void fullDiskFailsNoCallAndWhatIsLostIsCounted() throws IOException {
    SipProxy proxy = lab.start(lab.settings().events(Path.of("/dev/full")));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();

    alice.hangUp(alice.call(bob.peer), bob.peer);

    Hosting.soon()
        .until(() -> lab.metrics.get("proxychain.proxy.events.dropped").counter().count() == 4);
    assertThat(proxy.desk().status().problems()).singleElement().asString().contains("/dev/full");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void fileThatTakesNothingDelaysNoCallAndGetsItsEventsLater() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", events.file().toString()).start().waitFor()).isZero();
    lab.start(settings());
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();

    alice.hangUp(alice.call(bob.peer), bob.peer);

    try (BufferedReader pipe = Files.newBufferedReader(events.file())) {
      assertThat(pipe.lines().limit(4).toList().get(3)).contains("call_ended");
    }
  }

  @Test
  void statelessProxyTellsOfEachCallOnceHoweverOftenItIsRetransmitted() throws IOException {
    SipProxy proxy = lab.start(settings().stateless(true));
    NatPhone alice = lab.phone("alice");
    NatPhone bob = lab.phone("bob").registered();
    alice.send(alice.invite());
    bob.take("INVITE");
    bob.take("INVITE");
    proxy.close();

    assertThat(events.await("call_started", 1)).hasSize(1);
  }

  @Test
  void fileThatCannotBeWrittenStopsTheStart() {
    assertThatThrownBy(() -> lab.start(lab.settings().events(folder.resolve("missing/events"))))
        .hasMessageContaining("Cannot write events to");
  }
}
