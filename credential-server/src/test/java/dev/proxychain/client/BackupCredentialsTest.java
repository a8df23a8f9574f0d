package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Scheme;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Directory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A proxy with a file from the real server's {@code backup} command. */
class BackupCredentialsTest extends ClientServerFixture {
  private static final List<Scheme> SCHEMES = List.of(Scheme.PROXYCHAIN, Scheme.DIGEST);

  private void writeBackup() {
    realm.admin("", "backup", "east", "--out", folder.resolve("backup").toString()).done();
  }

  private void startWithBackup() throws Exception {
    startProxy(builder -> builder.backup(folder.resolve("backup")));
  }

  @Test
  void coldStartsFromTheFileAndReturnsToLiveCredentials() throws Exception {
    writeBackup();
    wiring.cut();
    startWithBackup();
    assertThat(stats().backupInUse()).isTrue();
    assertThatThrownBy(this::preload).hasCauseInstanceOf(IOException.class);

    List<Agent> agents = List.of(agent("alice", Scheme.PROXYCHAIN), agent("carol", Scheme.DIGEST));
    agents.forEach(agent -> agent.calls(3));
    assertThat(challenges).isEqualTo(1 + 3);
    assertThat(stats().backupFetches()).isEqualTo(2);
    assertThat(new Agent("bob", "wrong", Scheme.DIGEST).call()).isEqualTo(403);
    assertThat(agent("nobody", Scheme.DIGEST).call()).isEqualTo(503);

    regainServer();
    soon().until(() -> stats().homeUsers() == 2 && !cache().find("carol").isBorrowed());
    assertThat(cache().find("alice").isBorrowed()).isFalse();
    assertThat(stats().backupInUse()).isFalse();
    agents.forEach(agent -> agent.calls(3));
  }

  @Test
  void servesCachedAndOtherUsersPastTheEndOfLiveCredentials() throws Exception {
    writeBackup();
    realm.addUsers("east", Stream.of("newer"));
    startWithBackup();
    preload();

    loseServer();
    soon().until(() -> stats().backupInUse());
    SCHEMES.forEach(scheme -> agent("newer", scheme).calls(1));
    SCHEMES.forEach(scheme -> agent("alice", scheme).calls(1));
    clock.advance(Duration.ofDays(3));

    for (Scheme scheme : SCHEMES) {
      agent("alice", scheme).calls(1);
      agent("carol", scheme).calls(1);
      assertThat(agent("newer", scheme).call()).isEqualTo(503);
    }
  }

  @Test
  void spentChainIsNotLoadedAgainButANewFilesIs() throws Exception {
    writeBackup();
    wiring.cut();
    startWithBackup();
    Agent alice = agent("alice", Scheme.PROXYCHAIN);

    alice.calls(100);
    assertThat(alice.call()).isEqualTo(503);

    writeBackup();
    soon().until(() -> alice.call() == 200);
  }

  @Test
  void revocationsSinceTheFileHoldAcrossARestartInAnOutage() throws Exception {
    writeBackup();
    changePassword("alice", "changed while the proxy was stopped");
    startWithBackup();
    agent("carol", Scheme.DIGEST).calls(1);
    realm.admin("", "user", "disable", "carol").done();
    soon().until(() -> cache().find("carol") == null);

    wiring.cut();
    startWithBackup();

    for (Scheme scheme : SCHEMES) {
      assertThat(agent("alice", scheme).call()).isEqualTo(503);
      assertThat(agent("carol", scheme).call()).isEqualTo(503);
      agent("bob", scheme).calls(1);
    }
  }

  @Test
  void directoryInTheFileLosesWhatWasRevokedSince() throws Exception {
    Stream.of(
            "realm add acme.example --allow-calls-from example.com",
            "user add gateway --source 192.0.2.7",
            "user number add alice +15550100",
            "user number add bob +15550101")
        .forEach(command -> realm.admin("", command.split(" ")).done());
    writeBackup();
    Stream.of(
            "realm set acme.example --no-calls-from",
            "user disable gateway",
            "user number remove alice +15550100")
        .forEach(command -> realm.admin("", command.split(" ")).done());
    startWithBackup();

    wiring.cut();
    startWithBackup();

    Directory directory = ((CredentialSupply) client).directory();
    assertThat(directory.realm("acme.example").callers()).isEmpty();
    assertThat(directory.trunk("gateway")).isNull();
    assertThat(directory.ownerOf(15550100)).isNull();
    assertThat(directory.ownerOf(15550101)).isEqualTo("bob");
  }

  @Test
  void format1LeavesOutWhatAProxyWithOneRealmCannotRead() throws Exception {
    realm.admin("", "realm", "add", "acme.example").done();
    realm.admin("x", "user", "add", "100", "--realm", "acme.example", "--password-stdin").done();
    realm.admin("", "user", "set", "bob", "--source", "192.0.2.7").done();
    Path file = folder.resolve("backup");

    String said =
        realm.admin("", "backup", "east", "--format", "1", "--out", file.toString()).done();

    assertThat(said).startsWith("Wrote 2 accounts");
    assertThat(Files.readAllBytes(file)["PCBACKUP".length()]).isOne();
  }

  @Test
  void fileMadeDuringAnOutageOutranksWhatIsCached() throws Exception {
    writeBackup();
    startWithBackup();
    preload();
    Lease firstFiles = cache().leases().retained().get(0);
    loseServer();

    changePassword("alice", "new");
    writeBackup();
    soon().until(() -> stats().backupInUse() && !cache().leases().all().contains(firstFiles));

    new Agent("alice", "new", Scheme.DIGEST).calls(1);
    assertThat(agent("alice", Scheme.PROXYCHAIN).call()).isEqualTo(403);
  }
}
