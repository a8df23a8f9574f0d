package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private TestAuthority authority;

  @BeforeEach
  void createAuthority() throws Exception {
    authority = new TestAuthority();
  }

  private ProxyBuilder withTls(boolean requireClientCertificate) throws Exception {
    return lab.settings()
        .listen("tls://127.0.0.1:0")
        .tls(authority.filesFor("sip.example.com", folder, requireClientCertificate))
        .dns(host -> new InetAddress[] {InetAddress.getLoopbackAddress()});
  }

  private SSLSocket connect(SSLContext context, String... protocol) throws IOException {
    InetSocketAddress address = lab.lastListener();
    var socket =
        (SSLSocket)
            context.getSocketFactory().createSocket(address.getAddress(), address.getPort());
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    if (protocol.length > 0) {
      socket.setEnabledProtocols(protocol);
    }
    lab.own(socket).startHandshake();
    return socket;
  }

  /** Starts the proxy with pbx.test as its upstream, and returns that upstream's socket. */
  private SSLServerSocket upstream(TestAuthority.Issued identity) throws Exception {
    var listener =
        (SSLServerSocket)
            authority
                .context(identity)
                .getServerSocketFactory()
                .createServerSocket(0, 5, InetAddress.getLoopbackAddress());
    lab.own(listener).setNeedClientAuth(true);
    listener.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    lab.start(withTls(false).upstream("tls://pbx.test:" + listener.getLocalPort()));
    return listener;
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void phoneIsCalledOverTlsAndResumesItsSession(String protocol) throws Exception {
    lab.start(withTls(false));
    SSLContext context = authority.context();
    SSLSocket first = connect(context, protocol);
    NatPhone bob = lab.phone("bob", first).registered();
    NatPhone alice = lab.phone("alice");

    NatPhone.Call call = alice.call(bob.peer);
    alice.isHungUpOn(call, bob.peer);

    assertThat(call.delivered().items("Record-Route").get(0)).contains("transport=tls");
    assertThat(connect(context, protocol).getSession().getCreationTime())
        .isEqualTo(first.getSession().getCreationTime());
  }

  @Test
  void requiredClientCertificateMustComeFromTheAuthority() throws Exception {
    lab.start(withTls(true));
    SSLContext foreign = authority.context(new TestAuthority().issue("phone"));

    for (SSLContext context : List.of(authority.context(), foreign)) {
      assertThatThrownBy(() -> connect(context, "TLSv1.2")).isInstanceOf(IOException.class);
    }
    lab.phone("bob", connect(authority.context(authority.issue("phone")))).registered();
  }

  @ParameterizedTest
  @CsvSource({
    "sbc.example.org, , 480",
    "other, sbc.example.org, 480",
    "other, sip:sbc.example.org, 480",
    "sbc.example.org, other.example.org, 407",
    "other, *.example.org, 407",
    "other, sip:user@sbc.example.org, 407",
    "other, sip:other.example.org sbc.example.org, 407"
  })
  void trustedNameIsMatchedAsRfc5922Says(String commonName, String alternatives, int status)
      throws Exception {
    lab.start(withTls(false).trust("sbc.example.org"));
    String[] names = alternatives == null ? new String[0] : alternatives.split(" ", -1);
    NatPhone peer = lab.phone("x", connect(authority.context(authority.issue(commonName, names))));

    // Past authentication it learns that Bob is not registered.
    assertThat(peer.exchange(peer.request("MESSAGE")).status()).isEqualTo(status);
  }

  @Test
  void connectionToTheUpstreamIsMutualAndResumed() throws Exception {
    SSLServerSocket listener = upstream(authority.issue("pbx", "pbx.test"));
    NatPhone alice = lab.phone("alice");
    List<Long> sessions = new ArrayList<>();

    for (int n = 0; n < 2; n++) {
      UdpPeer pbx = lab.peer();
      alice.begin(alice.request("MESSAGE"));
      try (var connection = (SSLSocket) listener.accept()) {
        sessions.add(connection.getSession().getCreationTime());
        lab.own(new Bridge(connection, pbx));
        alice.isHungUpOn(alice.call(pbx), pbx);
      }
      await()
          .atMost(UdpPeer.PATIENCE)
          .until(() -> lab.metrics.get("proxychain.proxy.connections").gauge().value() == 0);
    }

    assertThat(sessions.get(1)).isEqualTo(sessions.get(0));
  }

  @Test
  void upstreamWithAnotherNameGetsNothing() throws Exception {
    SSLServerSocket listener = upstream(authority.issue("pbx.test", "impostor.test"));
    NatPhone alice = lab.phone("alice");

    TextRequest invite = alice.invite();
    try (Socket connection = listener.accept()) {
      assertThatThrownBy(() -> Bridge.readMessage(connection.getInputStream()))
          .isInstanceOf(IOException.class);
    }

    assertThat(alice.finalResponse(invite).status()).isEqualTo(500);
  }

  @Test
  void connectionThatTheUpstreamOffersIsReused() throws Exception {
    TestAuthority.Issued identity = authority.issue("pbx", "pbx.test");
    int port = upstream(identity).getLocalPort();
    NatPhone pbx = lab.phone("pbx", connect(authority.context(identity)));
    TextRequest offer =
        pbx.request("MESSAGE")
            .replace(NatPhone.UNREACHABLE + ";rport", "pbx.test:" + port + ";alias");
    assertThat(pbx.exchange(offer).status()).isEqualTo(404);

    // Nobody accepts at the upstream's own port, so only the reused connection can carry this.
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    pbx.peer.respond(pbx.take("INVITE"), 200, "P-Asserted-Identity: <tel:+15550100>");
    assertThat(alice.response(invite, 200).header("P-Asserted-Identity"))
        .isEqualTo("<tel:+15550100>");
  }

  @Test
  void unreadableKeyIsReportedWithItsFile() throws Exception {
    ProxyBuilder settings = withTls(false);
    Files.writeString(folder.resolve("key.pem"), "not a key");
    assertThatThrownBy(settings::start)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("key.pem");
  }
}
