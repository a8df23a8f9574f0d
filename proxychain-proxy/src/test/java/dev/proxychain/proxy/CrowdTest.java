package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Scheme;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Many Digest phones, against a real credential server. */
class CrowdTest {
  @RegisterExtension final Lab lab = new Lab();
  @TempDir static Path folder;
  private EmbeddedServer server;

  private void start(String name, int users) throws Exception {
    server = lab.own(EmbeddedServer.create(folder.resolve(name), TestIssuer.REALM));
    server.addUser("bob", Lab.PASSWORD);
    IntStream.range(0, users).forEach(n -> server.addUser("user" + n, Lab.PASSWORD));
    CredentialClient client =
        lab.own(
            CredentialClient.builder()
                .bundle(server.addProxy("edge"))
                .server("127.0.0.1", server.start().getPort())
                .timeout(UdpPeer.PATIENCE)
                .start());
    lab.start(
        SipProxy.builder()
            .listen("udp://127.0.0.1:0")
            .authentication(Authenticator.builder().credentials(client))
            .metrics(lab.metrics));
    client.awaitReady(UdpPeer.PATIENCE);
  }

  @Test
  void thousandCallsByTenUsersCostTenFetchesAndOutliveTheServer() throws Exception {
    start("calls", 10);
    NatPhone bob = lab.phone("bob").registered();
    List<NatPhone> phones = IntStream.range(0, 10).mapToObj(n -> lab.phone("user" + n)).toList();
    long before = server.queries();

    for (int n = 0; n < 1000; n++) {
      NatPhone phone = phones.get(n % phones.size());
      phone.hangUp(phone.call(bob.peer), bob.peer);
    }
    assertThat(server.queries() - before).isBetween(1L, 10L);

    server.stop();
    phones.forEach(phone -> phone.hangUp(phone.call(bob.peer), bob.peer));
  }

  @Test
  void twoThousandPhonesBehindOneAddressRegisterFromCold() throws Exception {
    start("office", 2000);
    Selector selector = lab.own(Selector.open());
    List<Registering> phones = new ArrayList<>();
    for (int n = 0; n < 2000; n++) {
      phones.add(new Registering("user" + n, selector));
    }

    // All at once, and again whenever the proxy has been silent for T1, as UDP phones do.
    long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (phones.stream().anyMatch(phone -> phone.status == 0) && System.nanoTime() < deadline) {
      for (Registering phone : phones) {
        phone.transmit();
      }
      while (selector.select(500) > 0) {
        for (SelectionKey key : selector.selectedKeys()) {
          ((Registering) key.attachment()).receive();
        }
        selector.selectedKeys().clear();
      }
    }

    assertThat(phones.stream().map(phone -> phone.status).distinct()).containsExactly(200);
    assertThat(lab.metrics.get("proxychain.proxy.bindings").gauge().value()).isEqualTo(2000);
  }

  /** A phone with a port of its own and no thread. */
  private final class Registering {
    private final DatagramChannel socket = lab.own(DatagramChannel.open());
    private final ClientExchange exchange;
    private TextRequest request;
    private int status;

    Registering(String user, Selector selector) throws IOException {
      socket.connect(lab.address()).configureBlocking(false);
      socket.register(selector, SelectionKey.OP_READ, this);
      request = TextRequest.of("REGISTER", user, user).replace(";branch", ";rport;branch");
      exchange =
          ClientAuthenticator.builder(user, TestIssuer.REALM)
              .password(Lab.PASSWORD)
              .schemes(Scheme.DIGEST)
              .build()
              .begin("proxy");
    }

    void transmit() throws IOException {
      if (status == 0) {
        socket.write(ByteBuffer.wrap(request.bytes()));
      }
    }

    void receive() throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate(2000);
      socket.read(bytes);
      var response = new WireMessage(UTF_8.decode(bytes.flip()).toString(), lab.address());
      if (status != 0 || !response.answers(request)) {
        return;
      }
      if (response.status() == 401 && request.headers("Authorization").isEmpty()) {
        exchange.onChallenge(response.challenges());
        request = Dialogs.retry(request);
        request = request.with("Authorization", exchange.credentials(request).get(0).value());
        transmit();
      } else {
        status = response.status();
      }
    }
  }
}
