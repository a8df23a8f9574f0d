package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.RSA_SHA1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RFC 4474 against Kamailio's auth_identity. Its socket and the certificate are on loopback. */
class KamailioInteropIT {
  // Kamailio wants the certificate's CN to be the host of its URL.
  private static final String DOMAIN = "127.0.0.1";
  private static final String CONFIGURATION =
      """
      #!KAMAILIO
      listen=udp:127.0.0.1:@PORT@
      children=1
      disable_tcp=yes
      auto_aliases=no
      dns=no
      rev_dns=no
      loadmodule "sl.so"
      loadmodule "auth_identity.so"
      modparam("auth_identity", "privatekey_path", "@DIRECTORY@/key.pem")
      modparam("auth_identity", "certificate_path", "@DIRECTORY@/cert.pem")
      modparam("auth_identity", "certificate_url", "@URL@")
      modparam("auth_identity", "cainfo_path", "@DIRECTORY@/ca.pem")
      request_route {
        if (method == "ACK") { exit; }
        if (method == "OPTIONS") { sl_send_reply("200", "Ready"); exit; }
        if (uri =~ "^sip:sign@") {
          if (auth_date_proc() && auth_add_identity()) { forward("127.0.0.1", @PEER@); }
          exit;
        }
        if (!vrfy_check_date()) { sl_send_reply("403", "Date"); exit; }
        if (!vrfy_get_certificate()) { sl_send_reply("436", "Fetch"); exit; }
        if (!vrfy_check_certificate()) { sl_send_reply("437", "Certificate"); exit; }
        if (!vrfy_check_msgvalidity()) { sl_send_reply("438", "Signature"); exit; }
        sl_send_reply("200", "Verified");
      }
      """;

  private final TestDomain domain = new TestDomain(DOMAIN, Clock.systemUTC());
  private final UdpPeer peer = new UdpPeer();
  private final InetSocketAddress address = UdpPeer.freeAddress();
  private HttpServer web;
  private URI url;
  private Program kamailio;

  @TempDir Path directory;

  @BeforeEach
  void start() throws Exception {
    byte[] certificate = domain.rsa.certificate().getEncoded();
    web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    web.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, certificate.length);
          exchange.getResponseBody().write(certificate);
          exchange.close();
        });
    web.start();
    url = URI.create("http://127.0.0.1:" + web.getAddress().getPort() + "/cert.der");

    Files.writeString(directory.resolve("key.pem"), domain.rsa.keyPem());
    Files.writeString(directory.resolve("cert.pem"), domain.rsa.chainPem());
    Files.writeString(directory.resolve("ca.pem"), domain.root.chainPem());
    var programs = new Programs(directory);
    programs.write(
        "kamailio.cfg",
        CONFIGURATION
            .replace("@PORT@", "" + address.getPort())
            .replace("@PEER@", "" + peer.address().getPort())
            .replace("@DIRECTORY@", directory.toString())
            .replace("@URL@", url.toString()));
    kamailio = programs.start("kamailio -DD -E -f kamailio.cfg -Y . -w .");
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(
            () -> {
              assertThat(kamailio.isAlive()).as(kamailio::output).isTrue();
              peer.send(peer.request("OPTIONS", "alice").text(), address);
              return !peer.received(message -> message.status() == 200).isEmpty();
            });
  }

  @AfterEach
  void stop() {
    peer.close();
    web.stop(0);
    if (kamailio != null) {
      kamailio.kill();
    }
  }

  private TextRequest call() {
    return Calls.withBody(peer.request("INVITE", "alice"), Calls.SDP)
        .replace("@example.com", "@" + DOMAIN)
        .with("Content-Type", "application/sdp");
  }

  @Test
  void kamailioAcceptsOursAndRefusesItChanged() {
    try (var signer =
        IdentitySigner.builder(SigningKey.of(RSA_SHA1, domain.rsa.key(), url)).build()) {
      assertThat(peer.exchange(signed(signer, call()), address).status()).isEqualTo(200);
      TextRequest changed = signed(signer, call()).replace("49172", "49174");
      assertThat(peer.exchange(changed, address).status()).isEqualTo(438);
    }
  }

  @Test
  void weAcceptTheirsAndRefuseItChanged() {
    peer.send(call().replace("INVITE sip:bob@", "INVITE sip:sign@").text(), address);
    TextRequest theirs = peer.take(message -> message.isRequest("INVITE")).asRequest();
    var fetcher =
        CertificateFetcher.builder()
            .allowPlainHttp()
            .allowPrivateAddresses(InetAddress::isLoopbackAddress)
            .timeout(UdpPeer.PATIENCE);
    IdentityVerifier verifier = domain.verifier().certificates(fetcher.build()).build();
    assertThat(verified(verifier, theirs).algorithm()).isEqualTo(RSA_SHA1);
    refused(verifier, theirs.replace("49172", "49174"), Kind.INVALID);
  }
}
