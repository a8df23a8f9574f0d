package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.jainsip.ServerGuard;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestProxy;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.nio.file.Path;
import java.util.Map;
import javax.sip.SipException;
import javax.sip.SipListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The user agent's sample calls through a proxy that one of the servers' samples protects. */
class SamplesTest {
  private final UdpPeer callee = new UdpPeer();
  private final TestStack proxy = new TestStack("udp", Map.of(TestStack.DIALOGS, "off"));
  private final SipListener existingProxy = new TestProxy(proxy, callee.address(), true);

  SamplesTest() throws SipException {
    callee.onMessage(message -> callee.respond(message, 200));
  }

  @AfterEach
  void stop() {
    proxy.close();
    callee.close();
  }

  @Test
  void withACredentialServer(@TempDir Path folder) throws Exception {
    try (var server = EmbeddedServer.create(folder.resolve("home"), "example.com")) {
      server.addUser("alice", "secret");
      Path bundle = server.addProxy("edge");
      int port = server.start().getPort();
      try (CredentialClient credentials =
          ProtectAServer.protect(
              proxy.stack, proxy.provider, existingProxy, bundle, "127.0.0.1", port)) {
        credentials.awaitReady(UdpPeer.PATIENCE);

        assertOnlyThePasswordGetsThrough();
      }
    }
  }

  @Test
  void withAnOwnUserStore() throws Exception {
    var guard = ServerGuard.of(OwnUserStore.authenticator(Map.of("alice", "secret")));
    proxy.provider.addSipListener(guard.protect(proxy.stack, existingProxy));

    assertOnlyThePasswordGetsThrough();
  }

  private void assertOnlyThePasswordGetsThrough() throws Exception {
    assertThat(statusWith("guess")).isEqualTo(403);
    assertThat(callee.received(message -> true)).isEmpty();
    assertThat(statusWith("secret")).isEqualTo(200);
    assertThat(callee.take(message -> message.isRequest("MESSAGE")).credentials()).isEmpty();
  }

  private int statusWith(String password) throws Exception {
    try (var phone = new TestStack("udp", Map.of())) {
      var listener = new RecordingListener();
      TextRequest message =
          TextRequest.of("MESSAGE", "alice", password)
              .replace("5070", Integer.toString(phone.address.getPort()))
              .with("Route", "<sip:127.0.0.1:" + proxy.address.getPort() + ";lr>");
      AuthenticateAUserAgent.send(
          phone.provider, listener, proxy.address, password, TestStack.parse(message.text()));
      return listener.nextResponse().getResponse().getStatusCode();
    }
  }
}
