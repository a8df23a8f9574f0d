package dev.proxychain.examples.samples;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/** Gets credentials from either of two servers, or else from a backup file. */
final class ConnectToServers {
  private ConnectToServers() {}

  /** Returns the client, to close when the application stops. */
  static CredentialClient connect(
      Path bundle, Path backup, String first, String second, int port, Consumer<Authenticator> use)
      throws IOException, InterruptedException {
    // sample: connect-to-servers
    var builder = CredentialClient.builder().bundle(bundle).backup(backup);
    var client = builder.server(first, port).server(second, port).start();
    var authenticator = Authenticator.builder().credentials(client).build();
    client.awaitReady(Duration.ofSeconds(30));
    // If it fails, it runs again when a server is back.
    client.preload(progress -> {}).exceptionally(noServer -> 0L).join();
    // end
    use.accept(authenticator);
    return client;
  }
}
