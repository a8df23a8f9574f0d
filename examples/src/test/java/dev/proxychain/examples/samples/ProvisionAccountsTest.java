package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.AccountInfo;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvisionAccountsTest {
  @Test
  void anApplicationFindsItsAccountsAgainAtItsNextStart(@TempDir Path folder) throws Exception {
    Path home = folder.resolve("home");
    Path bundle = folder.resolve("app.bundle");
    try (var first = ProvisionAccounts.embed(home, bundle, 0, "secret")) {
      ProvisionAccounts.suspend(home);
      ProvisionAccounts.addCustomer(home, "secret");
    }

    try (var second = ProvisionAccounts.embed(home, bundle, 0, "secret")) {
      assertThat(second.provisioning("test").findAccount("example.com", "alice"))
          .map(AccountInfo::isEnabled)
          .contains(false);
      assertThat(second.provisioning("test").findAccount("acme.example", "pbx")).isPresent();
    }
    assertThat(bundle).isNotEmptyFile();
  }
}
