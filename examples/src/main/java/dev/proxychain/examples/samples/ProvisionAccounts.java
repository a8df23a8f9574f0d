package dev.proxychain.examples.samples;

import dev.proxychain.server.AccountChange;
import dev.proxychain.server.EmbeddedServer;
import dev.proxychain.server.Provisioning;
import dev.proxychain.server.RealmChange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/** Keeps accounts in a credential server, in this process or in another. */
final class ProvisionAccounts {
  private ProvisionAccounts() {}

  /** Returns the server, to close when the application stops. */
  static EmbeddedServer embed(Path folder, Path bundle, int port, String password)
      throws IOException {
    // sample: embed-a-server
    var server = EmbeddedServer.open(folder, "example.com");
    var accounts = server.provisioning("my application");
    if (accounts.findAccount("example.com", "alice").isEmpty()) {
      accounts.addAccount("example.com", "alice", new AccountChange().password(password));
      accounts.addProxy("app", bundle);
    }
    server.start(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    // end
    return server;
  }

  static void suspend(Path folder) throws IOException {
    // sample: provision-a-running-server
    try (var accounts = Provisioning.open(folder, "billing")) {
      accounts.changeAccount("example.com", "alice", new AccountChange().enabled(false));
    }
    // end
  }

  static void addCustomer(Path folder, String password) throws IOException {
    // sample: provision-a-customer
    try (var provisioning = Provisioning.open(folder, "billing")) {
      provisioning.addRealm("acme.example", new RealmChange().country("US"));
      provisioning.addAccount("acme.example", "pbx", new AccountChange().password(password));
      provisioning.addNumbers("acme.example", "pbx", List.of("+15550010000..+15550010499"));
    }
    // end
  }
}
