package dev.proxychain.server.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.internal.backup.BackupFile;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackupJobTest extends HomeFixture {
  private BackupFile backUp(String... options) throws IOException {
    Path file = folder.resolve("backup");
    server
        .admin(
            "",
            Stream.concat(Stream.of("backup", "edge", "--out", file.toString()), Stream.of(options))
                .toArray(String[]::new))
        .done();
    return closeLater(BackupFile.open(file, Bundle.read(edge).secret()));
  }

  @Test
  void holdsAChainAndStatesForEveryEnabledAccount() throws IOException {
    server.addUsers(null, names(2500));
    server.setEnabled("user7", false);

    BackupFile backup = backUp("--digest-algorithms=MD5,SHA-256");

    assertThat(backup.accounts()).isEqualTo(2500);
    assertThat(backup.find("user7")).isNull();
    assertThat(backup.terms().cursor()).isEqualTo(home.changes().head());
    Secrets secrets = TestServer.user("user2499").secrets();
    Grant last = backup.find("user2499");
    long expiry = clock.instant().plus(Duration.ofDays(30)).getEpochSecond();
    var terms = new ChainTerms(last.chain().terms().nda(), 100, expiry);
    assertThat(last.chain())
        .isEqualTo(new ChainKeys(secrets.key(), "user2499", TestServer.REALM).issue("edge", terms));
    Set<DigestHash> hashes = Set.of(DigestHash.MD5, DigestHash.SHA_256);
    assertThat(last.states().packed())
        .isEqualTo(
            LeaseStates.compute(secrets.ha1(), List.of(backup.terms().lease()), hashes).packed());
    assertThat(home.leases().unexpired("edge")).isEmpty();
  }

  @Test
  void chainsFollowTheUseThatTheProxyReported() throws Exception {
    server.addUser("bob");
    var hundredAnHour = new ChainUse(200, 200, 7200);
    ready(edge)
        .fetch(new Query("alice", WireProxy.BOTH, List.of(), Query.Held.NOTHING, hundredAnHour));
    server.stop(serving());

    BackupFile backup = backUp("--hours=6");

    assertThat(backup.find("alice").chain().terms().length()).isEqualTo(2 * 6 * 100);
    assertThat(backup.find("bob").chain().terms().length()).isEqualTo(100);
  }

  @Test
  void restrictedProxyGetsOnlyItsHomeUsers() throws IOException {
    server.addUser("bob");
    server.admin().proxies().restrict("edge", true, null);

    BackupFile backup = backUp();

    assertThat(backup.find("alice")).isNotNull();
    assertThat(backup.find("bob")).isNull();
  }

  @Test
  void failureLeavesTheEarlierFileAndNoDraft() throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectory(folder.resolve("out")).resolve("backup"), "earlier");
    var job = new BackupJob(home, "edge", BackupPlan.DEFAULT);

    assertThatThrownBy(
            () ->
                job.write(
                    file,
                    written -> {
                      throw new UncheckedIOException(new IOException("No space left on device"));
                    }))
        .hasMessageContaining("No space left on device");

    assertThat(file).hasContent("earlier");
    assertThat(file.getParent().toFile().list()).containsExactly("backup");
  }
}
