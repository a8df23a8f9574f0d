package dev.proxychain.server;

import static dev.proxychain.server.ProvisioningTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.server.ProvisioningException.Reason;
import dev.proxychain.testing.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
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

  @Test
  void reopensItsFolderForTheSameRealmOnly(@TempDir Path folder) throws Exception {
    InetSocketAddress address;
    try (var server = EmbeddedServer.open(folder, "example.com")) {
      try (var accounts = server.provisioning("app")) {
        accounts.addAccount("example.com", "alice", new AccountChange().password("secret"));
      }
      server.addProxy("edge");
      address = server.start();
    }

    assertRefused(Reason.CONFLICT, "realm", () -> EmbeddedServer.open(folder, "other.example"));
    try (var server = EmbeddedServer.open(folder, "example.com");
        var client =
            CredentialClient.builder()
                .bundle(server.bundle("edge"))
                .server("127.0.0.1", server.start(address).getPort())
                .start()) {
      var unused = Authenticator.builder().credentials(client).build();
      client.awaitReady(Program.PATIENCE);

      assertThat(server.start()).isEqualTo(address);
      assertThat(server.provisioning("app").findAccount("example.com", "alice")).isPresent();
      assertThat(server.admin("", "audit")).contains("app\tuser add");
    }
  }

  @Test
  void throwsOnlyPublicExceptions(@TempDir Path folder) throws Exception {
    var server = EmbeddedServer.create(folder, "example.com");
    try (server;
        var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.addUser("alice", "secret");
      server.addProxy("edge");

      assertRefused(Reason.CONFLICT, "name", () -> server.addUser("alice", "secret"));
      assertRefused(Reason.INVALID, "password", () -> server.addUser("bob", ""));
      assertRefused(Reason.INVALID, "proxy", () -> server.addProxy("../edge"));
      assertRefused(Reason.FAILED, "", () -> server.addProxy("edge"));
      assertRefused(Reason.FAILED, "", () -> EmbeddedServer.create(folder, "example.com"));
      assertRefused(Reason.FAILED, "", () -> EmbeddedServer.open(folder, "example.com"));
      assertThatThrownBy(() -> server.start((InetSocketAddress) taken.getLocalSocketAddress()))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContaining("Cannot listen");
    }
    assertRefused(Reason.FAILED, "", () -> server.addUser("bob", "secret"));
  }
}
