package dev.proxychain.server.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.io.EOFException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.SSLException;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.junit.jupiter.api.Test;

class AdmissionTest extends HomeFixture {
  private static final Duration DAY = Duration.ofDays(1);

  private void assertHandshakeFails(KeyedCertificate own, String protocol) throws Exception {
    WireProxy client =
        closeLater(new WireProxy(serving().address(), home.authorityCertificate(), own, protocol));
    assertThatThrownBy(() -> client.catchUp(Wire.NO_CURSOR))
        .isInstanceOfAny(SSLException.class, SocketException.class, EOFException.class);
  }

  @Test
  void badHandshakesFailAndOthersAreUnaffected() throws Exception {
    WireProxy honest = ready(edge);
    Bundle bundle = Bundle.read(edge);
    // Under our CA's name, so that the client offers it, but signed by another key.
    var forger =
        new KeyedCertificate(Authority.create(clock).own().key(), home.authorityCertificate());

    assertHandshakeFails(null, "TLSv1.3");
    assertHandshakeFails(new Authority(forger, clock).issueToProxy("edge", DAY), "TLSv1.3");
    assertHandshakeFails(home.serverCertificate(), "TLSv1.3");
    assertHandshakeFails(new KeyedCertificate(bundle.key(), bundle.certificate()), "TLSv1.2");

    assertThat(honest.fetch("alice").chain()).isNotNull();
    assertThat(bundle.certificate().getExtendedKeyUsage())
        .containsExactly(KeyPurposeId.id_kp_clientAuth.getId());
    Counter bad = server.metrics().get("proxychain.server.bad.clients").counter();
    await().atMost(Program.PATIENCE).until(() -> bad.count() == 4);
  }

  @Test
  void badMessagesEndOnlyTheirOwnConnection() throws Exception {
    WireProxy honest = ready(edge);
    for (String frame :
        List.of("7fffffff", "00000001ee", "00000000", "000000020200", "0000000203ff")) {
      WireProxy bad = ready(edge);
      bad.sendBytes(HexFormat.of().parseHex(frame));
      bad.assertRefused(ToProxy.Reason.REJECTED);
    }
    WireProxy hasty = connect(edge);
    hasty.send(new ToServer.Preload(1, WireProxy.BOTH, List.of()));
    hasty.assertRefused(ToProxy.Reason.REJECTED);
    ready(edge).greet(Wire.NO_CURSOR).assertRefused(ToProxy.Reason.REJECTED);
    WireProxy newer = connect(edge);
    newer.send(new ToServer.Greeting(Wire.VERSION + 1, Wire.NO_CURSOR));
    newer.assertRefused(ToProxy.Reason.VERSION);

    honest.send(new ToServer.Ping());
    honest.next(ToProxy.Pong.class);
    assertThat(honest.fetch("alice").chain()).isNotNull();
  }

  @Test
  void idleStrangersCannotKeepAProxyOut() throws Exception {
    InetSocketAddress address = serving().address();
    for (int i = 0; i < Connections.MAX_HANDSHAKES + 10; i++) {
      closeLater(new Socket(address.getAddress(), address.getPort()));
    }

    assertThat(ready(edge).fetch("alice").chain()).isNotNull();
  }

  @Test
  void certificateThatTheDatabaseDoesNotKnowIsRejected() throws Exception {
    execute("DELETE FROM pc_proxy_certificates");

    connect(edge).greet(Wire.NO_CURSOR).assertRefused(ToProxy.Reason.REJECTED);
  }

  @Test
  void renewedProxyKeepsItsSecretAndOutlastsItsOldCertificate() throws Exception {
    Path renewed = folder.resolve("renewed");
    server.admin("", "proxy", "renew", "edge", "--out", renewed.toString(), "--days=1000").done();
    WireProxy old = ready(edge);

    clock.advance(Duration.ofDays(Authority.DEFAULT_DAYS + 1));

    old.assertRefused(ToProxy.Reason.REJECTED);
    assertThat(ready(renewed).fetch("alice").chain()).isNotNull();
    assertThat(Bundle.read(renewed).secret().isSameAs(Bundle.read(edge).secret())).isTrue();
    assertThat(serving().whyNotReady().orElseThrow()).contains("server renew");
  }

  @Test
  void serverPicksUpItsRenewedCertificateAndKeepsItsConnections() throws Exception {
    WireProxy before = ready(edge);
    Gauge remaining =
        server
            .metrics()
            .get("proxychain.server.certificate.remaining.seconds")
            .tag("holder", "server")
            .gauge();

    server.admin("", "server", "renew", "--name=auth.example.com", "--name=192.0.2.1").done();
    server.admin("", "server", "renew", "--days=10").done();

    await()
        .atMost(Program.PATIENCE)
        .until(() -> remaining.value() <= Duration.ofDays(10).toSeconds());
    assertThat(Certificates.hosts(ready(edge).serverCertificate()))
        .containsExactly(
            "auth.example.com", "192.0.2.1", "localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
    assertThat(before.fetch("alice").chain()).isNotNull();
  }
}
