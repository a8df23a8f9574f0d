package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.testing.TestAdministrator;
import dev.proxychain.identity.testing.TestDomain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityFromFilesTest {
  private final TestDomain domain = new TestDomain("example.com", Clock.systemUTC());

  @TempDir Path folder;

  @Test
  void whatTheSignerSignsVerifies() throws IOException {
    Path key = write("key.pem", domain.ec.keyPem());
    Path chain = write("chain.pem", domain.ec.chainPem());

    try (var signer = IdentityFromFiles.signer(key, chain, TestDomain.EC_URL)) {
      assertThat(Passports.signAndVerify(signer, domain.verifier().build()))
          .isInstanceOf(VerifiedIdentity.class);
    }
  }

  @Test
  void theVerifierFollowsTheAdministratorsList() throws Exception {
    var administrator = new TestAdministrator("https://127.0.0.1", Clock.systemUTC());
    // With its signer at hand, the list needs no fetch.
    Path root =
        write("pa.pem", administrator.root.chainPem() + administrator.listSigner.chainPem());
    Path list =
        Files.write(folder.resolve("ca-list"), administrator.caList(1, domain.root.chain()));

    try (var verifier = IdentityFromFiles.verifier(root, list.toUri(), folder.resolve("lists"))) {
      verifier.renewTrustLists().join();

      assertThat(verifier.trustLists()).singleElement().matches(it -> it.expires().isPresent());
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
