package dev.proxychain.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.testing.Program;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedServerTest {
  @Test
  void servesARealClientAcrossARestart(@TempDir Path folder) throws Exception {
    try (var server = EmbeddedServer.create(folder, "example.com")) {
      server.addUser("alice", "secret");
      server.admin("secret", "user", "add", "bob", "--password-stdin", "--proxy", "edge");
      Path bundle = server.addProxy("edge");
      InetSocketAddress address = server.start();
      server.stop();
      assertThat(server.start()).isEqualTo(address);

      try (var client =
          CredentialClient.builder()
              .bundle(bundle)
              .server("127.0.0.1", address.getPort())
              .start()) {
        var unused = Authenticator.builder().credentials(client).build();
        client.awaitReady(Program.PATIENCE);

        assertThat(client.preload(progress -> {}).get()).isEqualTo(1);
        assertThat(server.queries()).isZero();
        assertThat(((CredentialSupply) client).cache().fetch("alice").get().accountId())
            .isEqualTo("alice");
        assertThat(server.queries()).isEqualTo(1);
      }
      assertThatThrownBy(() -> server.admin("", "user", "remove", "carol"))
          .hasMessageContaining("no user carol");
    }
  }
}
