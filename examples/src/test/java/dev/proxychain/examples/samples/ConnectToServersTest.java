package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.server.AccountChange;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.server.internal.command.RootCommand;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectToServersTest {
  @Test
  void theHomeUsersAreLoadedWhenItReturns(@TempDir Path folder) throws Exception {
    Path home = folder.resolve("home");
    Path backup = folder.resolve("edge.backup");
    try (var server = EmbeddedServer.create(home, "example.com")) {
      Path bundle = server.addProxy("edge");
      var alice = new AccountChange().password("secret").proxies(List.of("edge"));
      server.provisioning("test").addAccount("example.com", "alice", alice);
      int port = server.start().getPort();
      var out = new PrintWriter(new StringWriter());
      var commands = new RootCommand(InputStream.nullInputStream(), Clock.systemUTC());
      assertThat(Cli.run(commands, out, out, "backup", "edge", "--home=" + home, "--out=" + backup))
          .isZero();

      try (var client =
          ConnectToServers.connect(bundle, backup, "127.0.0.1", "127.0.0.1", port, unused -> {})) {
        assertThat(client.statistics().homeUsers()).isEqualTo(1);
      }
    }
  }
}
