package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The valid messages of RFC 4475 section 3.1.1, sent byte for byte. */
class Rfc4475InteropIT {
  @RegisterExtension final Lab lab = new Lab();
  private final UdpPeer pbx = lab.peer();

  private static byte[] vector(String name) throws IOException {
    return Files.readAllBytes(
        Path.of(System.getProperty("public.vectors"), "rfc4475-valid", name + ".dat"));
  }

  private ProxyBuilder open() {
    return SipProxy.builder()
        .probeInterval(Duration.ofHours(1))
        .listen("tcp://127.0.0.1:0")
        .listen("udp://127.0.0.1:0")
        .withoutAuthentication("example.com")
        .metrics(lab.metrics);
  }

  private DatagramSocket socket() throws IOException {
    var socket = lab.own(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    return socket;
  }

  private DatagramSocket send(byte[] message) throws IOException {
    DatagramSocket socket = socket();
    socket.send(new DatagramPacket(message, message.length, lab.lastListener()));
    return socket;
  }

  /** Returns the next datagram with one character to a byte. */
  private static TextRequest receive(DatagramSocket socket) throws IOException {
    var packet = new DatagramPacket(new byte[65_535], 65_535);
    socket.receive(packet);
    return new TextRequest(new String(packet.getData(), 0, packet.getLength(), ISO_8859_1));
  }

  static Stream<Arguments> requestIsForwardedIntact() {
    return inBothModes(
        "wsinv",
        "intmeth",
        "esc01",
        "escnull",
        "esc02",
        "lwsdisp",
        "longreq",
        "semiuri",
        "transports",
        "mpart01");
  }

  private static Stream<Arguments> inBothModes(String... names) {
    return Stream.of(false, true)
        .flatMap(stateless -> Stream.of(names).map(name -> Arguments.of(stateless, name)));
  }

  @ParameterizedTest
  @MethodSource
  void requestIsForwardedIntact(boolean stateless, String name) throws Exception {
    DatagramSocket upstream = socket();
    lab.start(open().stateless(stateless).upstream("udp://127.0.0.1:" + upstream.getLocalPort()));
    var sent = new TextRequest(new String(vector(name), ISO_8859_1));

    send(vector(name));
    TextRequest forwarded = receive(upstream);

    assertThat(forwarded.method()).isEqualTo(sent.method());
    assertThat(forwarded.requestUri()).isEqualTo(sent.requestUri());
    assertThat(forwarded.body()).isEqualTo(sent.body());
    assertThat(hops(forwarded)).isEqualTo(hops(sent) + 1);
    for (String header : List.of("From", "To")) {
      NameAddress before = NameAddress.parse(sent.headers(header).get(0));
      NameAddress after = NameAddress.parse(forwarded.headers(header).get(0));
      assertThat(after.uri()).isEqualTo(before.uri());
      assertThat(after.tag()).isEqualTo(before.tag());
    }
    for (String header :
        List.of(
            "Call-ID",
            "Contact",
            "C%6Fntact",
            "NewFangledHeader",
            "UnknownHeaderWithUnusualValue",
            "extensionHeader-!.%*+_`'~",
            "Identity",
            "Date")) {
      assertThat(forwarded.headers(header)).as(header).isEqualTo(sent.headers(header));
    }
  }

  private static int hops(TextRequest request) {
    return String.join(",", request.headers("Via")).split(",", -1).length;
  }

  @Test
  void escapedNullsMakeTwoDistinctContacts() throws IOException {
    lab.start(open());
    TextRequest response = receive(send(vector("escnull")));

    assertThat(response.text()).startsWith("SIP/2.0 200");
    assertThat(response.headers("Contact"))
        .containsExactlyInAnyOrder(
            "<sip:%00@host5.example.com>;expires=3600",
            "<sip:%00%00@host5.example.com>;expires=3600");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bytesAfterTheFirstMessageOfADatagramAreIgnored(boolean stateless) throws IOException {
    lab.start(open().stateless(stateless).upstream(Lab.url(pbx)));
    send(vector("dblreq"));

    assertThat(pbx.take(message -> message.isRequest("REGISTER")).text()).doesNotContain("INVITE");
    Lab.flush(pbx, lab.lastListener());
    assertThat(pbx.received(message -> message.status() == 0)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unreason", "noreason"})
  void responseIsReadAndRelayedOnlyBelowOurVia(String name) throws IOException {
    lab.start(open().stateless(true).upstream(Lab.url(pbx)));
    String response = new String(vector(name), UTF_8);
    String callId = new TextRequest(response).headers("Call-ID").get(0);
    TextRequest invite =
        TextRequest.of("INVITE", "user", "x")
            .replace("Call-ID: x", "Call-ID: " + callId)
            .replace("CSeq: 1", "CSeq: 35")
            .replace(";branch", ";rport;branch");
    DatagramSocket caller = send(invite.bytes());
    WireMessage forwarded = pbx.take(message -> message.isRequest("INVITE"));

    pbx.send(response, lab.lastListener());
    pbx.send(
        response.replace("Via: ", "Via: " + forwarded.items("Via").get(0) + ", "),
        lab.lastListener());

    String relayed = new String(receive(caller).text().getBytes(ISO_8859_1), UTF_8);
    assertThat(relayed.lines().findFirst()).isEqualTo(response.lines().findFirst());
    assertThat(lab.metrics.counter("proxychain.proxy.dropped", "cause", "stray_response").count())
        .isEqualTo(1);
  }
}
