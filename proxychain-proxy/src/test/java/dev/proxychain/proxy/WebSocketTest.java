package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SIP over WebSocket (RFC 7118), with the JDK's client. */
class WebSocketTest {
  private static final String HANDSHAKE =
      """
      GET /any/path HTTP/1.1
      Host: localhost
      Upgrade: websocket
      Connection: keep-alive, Upgrade
      Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==
      Origin: https://app.example.com
      Sec-WebSocket-Protocol: chat, sip
      Sec-WebSocket-Version: 13

      """
          .replace("\n", "\r\n");

  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private TestAuthority authority;
  private String scheme;
  private WebSocketBridge bridge;

  @BeforeEach
  void createAuthority() throws Exception {
    authority = new TestAuthority();
  }

  private ProxyBuilder listening(String scheme) throws Exception {
    this.scheme = scheme;
    return lab.settings()
        .listen(scheme + "://127.0.0.1:0")
        .tls(authority.filesFor("localhost", folder, false));
  }

  private static Limits limits(int connections, Duration idle) {
    return new Limits(2000, connections, idle, 100, 100);
  }

  private NatPhone browser(String user) throws Exception {
    return browser(user, authority.context());
  }

  private NatPhone browser(String user, SSLContext context) throws IOException {
    UdpPeer peer = lab.peer();
    var client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).sslContext(context);
    URI server = URI.create(scheme + "://localhost:" + lab.lastListener().getPort());
    bridge = lab.own(new WebSocketBridge(client.build().newWebSocketBuilder(), server, peer));
    return new NatPhone(peer, bridge.address(), user);
  }

  private String responseTo(String request) throws IOException {
    try (var socket = new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort())) {
      socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      return Bridge.readMessage(socket.getInputStream());
    }
  }

  @ParameterizedTest
  @CsvSource({"ws, WS", "wss, WSS"})
  void browserRegistersAndCallsBothWays(String scheme, String via) throws Exception {
    lab.start(listening(scheme));
    NatPhone bob = browser("bob").registered();
    NatPhone alice = lab.phone("alice").registered();
    String own = "127.0.0.1:" + lab.lastListener().getPort();

    NatPhone.Call call = alice.call(bob.peer);
    alice.isHungUpOn(call, bob.peer);
    TextRequest toAlice =
        bob.request("INVITE").replace("sip:bob@example.com SIP", "sip:alice@example.com SIP");
    bob.hangUp(bob.call(toAlice, alice.peer), alice.peer);

    assertThat(call.delivered().items("Via").get(0)).startsWith("SIP/2.0/" + via + " " + own + ";");
    assertThat(call.delivered().items("Record-Route"))
        .satisfiesExactly(
            near -> assertThat(near).startsWith("<sip:").endsWith(own + ";transport=ws;lr>"),
            far -> assertThat(far).endsWith(":" + lab.address().getPort() + ";lr>"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void udpPbxReachesABrowserByItsPath(boolean stateless) throws Exception {
    UdpPeer pbx = lab.peer();
    lab.start(listening("wss").upstream(Lab.url(pbx)).stateless(stateless));
    NatPhone bob = browser("bob");

    String path = bob.registerAt(pbx);
    TextRequest message = pbx.request("MESSAGE", "alice").with("Route", path);
    pbx.send(message.text(), lab.address());
    bob.peer.respond(bob.take("MESSAGE"), 200);

    assertThat(path).contains(":" + lab.address().getPort() + ";").doesNotContain("transport");
    assertThat(pbx.finalResponse(message, lab.address()).status()).isEqualTo(200);
    bob.isHungUpOn(bob.call(pbx), pbx);
  }

  @Test
  void sipsGoesOverWss() throws Exception {
    lab.start(listening("wss"));
    NatPhone bob = browser("bob");
    bob.complete(bob.request("REGISTER").replace("Contact: <sip:", "Contact: <sips:"));
    NatPhone alice = browser("alice");

    NatPhone.Call call =
        alice.call(alice.request("INVITE").replace("INVITE sip:", "INVITE sips:"), bob.peer);

    assertThat(call.delivered().header("Record-Route")).matches("<sips:.*;transport=ws;lr>");
    alice.hangUp(call, bob.peer);
  }

  @Test
  void sipsDoesNotGoOverWs() throws Exception {
    lab.start(listening("ws"));
    browser("bob").registered();
    NatPhone alice = browser("alice");

    TextRequest invite = alice.request("INVITE").replace("INVITE sip:", "INVITE sips:");

    assertThat(alice.complete(invite).status()).isEqualTo(480);
  }

  @Test
  void contentLengthMayBeLeftOut() throws Exception {
    lab.start(listening("ws"));
    NatPhone bob = lab.phone("bob").registered();
    NatPhone alice = browser("alice");

    TextRequest message =
        alice.answered(alice.request("MESSAGE")).replace("Content-Length: 0\r\n", "");

    alice.send(new TextRequest(message.text() + "hi"));

    assertThat(bob.take("MESSAGE").text()).contains("Content-Length: 2\r\n").endsWith("\r\n\r\nhi");
  }

  @Test
  void browserIsNoTrustedPeer() throws Exception {
    lab.start(listening("wss").trust("127.0.0.1").trust("sbc.example.org"));
    NatPhone page = browser("x", authority.context(authority.issue("sbc.example.org")));
    NatPhone peer = lab.phone("x");

    assertThat(page.exchange(page.request("MESSAGE")).status()).isEqualTo(407);
    assertThat(peer.exchange(peer.request("MESSAGE")).status()).isEqualTo(480);
  }

  @Test
  void requiredClientCertificateIsRequiredOfBrowsersToo() throws Exception {
    lab.start(listening("wss").tls(authority.filesFor("localhost", folder, true)));

    assertThatThrownBy(() -> browser("bob")).isInstanceOf(CompletionException.class);
    browser("bob", authority.context(authority.issue("phone"))).registered();
  }

  @Test
  void handshakeIsAnsweredAsInRfc7118() throws Exception {
    lab.start(listening("ws"));

    assertThat(responseTo(HANDSHAKE))
        .startsWith("HTTP/1.1 101 ")
        .contains("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
        .containsIgnoringCase("Sec-WebSocket-Protocol: sip\r\n");
  }

  @ParameterizedTest
  @CsvSource({
    "app.example.com, APP.example.com, 101",
    "app.example.com, app.example.com.example.net, 403",
    "app.example.com, app.example.com:8443, 403",
    "https:, http:, 403",
    "Origin:, X-Origin:, 403",
    "', sip', '', 400",
    "Sec-WebSocket-Protocol, X, 400",
    "Sec-WebSocket-Key, X, 400",
    "Upgrade: websocket, X: y, 400",
    "GET, POST, 400",
    "HTTP/1.1, SIP/2.0, 400",
    "Version: 13, Version: 8, 426"
  })
  void otherHandshakesAreRefused(String text, String replacement, int status) throws Exception {
    lab.start(listening("ws").webSocketOrigins(List.of("https://App.example.com:443/")));

    assertThat(responseTo(HANDSHAKE.replace(text, replacement))).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void longMessageGets513AndEndsTheConnection() throws Exception {
    lab.start(listening("ws").limits(limits(10, Duration.ofMinutes(1))));
    NatPhone alice = browser("alice");

    TextRequest message = alice.request("MESSAGE").with("Subject", "x".repeat(2000));

    assertThat(alice.exchange(message).status()).isEqualTo(513);
    assertThat(bridge.closeStatus).succeedsWithin(UdpPeer.PATIENCE).isEqualTo(1009);
  }

  @Test
  void idleConnectionIsClosedButNotARegisteredOne() throws Exception {
    lab.start(listening("ws").limits(limits(10, Duration.ofSeconds(2))));
    NatPhone bob = browser("bob").registered();
    browser("carol");

    assertThat(bridge.closeStatus).succeedsWithin(UdpPeer.PATIENCE).isEqualTo(1000);
    lab.phone("alice").call(bob.peer);
  }

  @Test
  void connectionsAreLimitedAndAClosedOneTakesItsBindingWithIt() throws Exception {
    lab.start(listening("ws").limits(limits(2, Duration.ofMinutes(1))));
    browser("bob").registered();

    assertThatThrownBy(() -> responseTo(HANDSHAKE)).isInstanceOf(IOException.class);
    bridge.connection.sendClose(1000, "").join();

    assertThat(bridge.closeStatus).succeedsWithin(UdpPeer.PATIENCE).isEqualTo(1000);
    await().ignoreExceptions().until(() -> responseTo(HANDSHAKE).startsWith("HTTP/1.1 101 "));
    NatPhone alice = lab.phone("alice");
    assertThat(alice.complete(alice.request("MESSAGE")).status()).isEqualTo(480);
  }

  @Test
  void pingsAreAnswered() throws Exception {
    lab.start(listening("ws"));
    try (var socket = new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort())) {
      socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
      socket.getOutputStream().write(HANDSHAKE.getBytes(US_ASCII));
      Bridge.readMessage(socket.getInputStream());

      // A ping with "hi", and then two empty lines as text.
      socket
          .getOutputStream()
          .write(HexFormat.of().parseHex("8982000000006869" + "8184000000000d0a0d0a"));

      assertThat(socket.getInputStream().readNBytes(8))
          .asHexString()
          .isEqualTo("8A026869" + "81020D0A");
    }
  }

  @Test
  void clientThatReadsNothingIsClosed() throws Exception {
    lab.start(listening("ws"));
    byte[] pings = HexFormat.of().parseHex(("89fd00000000" + "00".repeat(125)).repeat(1000));
    var socket = lab.own(new Socket());
    socket.setReceiveBufferSize(4096);
    socket.connect(lab.lastListener());
    socket.getOutputStream().write(HANDSHAKE.getBytes(US_ASCII));
    Bridge.readMessage(socket.getInputStream());

    assertThatThrownBy(
            () -> {
              for (int n = 0; n < 500; n++) {
                socket.getOutputStream().write(pings);
              }
            })
        .isInstanceOf(IOException.class);
    browser("bob").registered();
  }

  @Test
  void wrongSettingsAreExplained() {
    assertThatThrownBy(() -> lab.settings().upstream("ws://127.0.0.1:80"))
        .hasMessageContaining("only for --listen");
    assertThatThrownBy(() -> lab.settings().listen("wss://127.0.0.1:0").start())
        .hasMessageContaining("needs --tls-cert");
    assertThatThrownBy(() -> lab.settings().webSocketOrigins(List.of("*.example.com")))
        .hasMessageContaining("--ws-origin");
  }
}
