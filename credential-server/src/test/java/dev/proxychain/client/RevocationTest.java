package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Scheme;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How changes at the real server reach a proxy. */
class RevocationTest extends ClientServerFixture {

  @Test
  void changedHomeUsersAreLoadedAgainUnasked() throws Exception {
    startProxy();
    preload();

    changePassword("alice", "new");
    realm.admin("", "user", "disable", "bob").done();
    realm.addUsers("east", Stream.of("dave"));
    soon().until(() -> cache().find("dave") != null && stats().homeUsers() == 2);

    loseServer();
    for (Scheme scheme : List.of(Scheme.PROXYCHAIN, Scheme.DIGEST)) {
      new Agent("alice", "new", scheme).calls(1);
      agent("dave", scheme).calls(1);
      assertThat(agent("alice", scheme).call()).isEqualTo(403);
      assertThat(agent("bob", scheme).call()).isEqualTo(503);
    }
  }

  @Test
  void unknownNameIsFetchedOnceUntilItGetsAnAccount() throws Exception {
    startProxy();
    Agent dave = agent("dave", Scheme.DIGEST);
    assertThat(dave.call()).isEqualTo(403);
    assertThat(cache().find("dave").exists()).isFalse();

    realm.addUsers(null, Stream.of("dave"));
    soon().until(() -> cache().find("dave") == null);

    dave.calls(1);
    assertThat(stats().fetches()).isEqualTo(2);
  }

  @Test
  void proxyThatWasAwayHasCaughtUpWhenItSaysItIsConnected() throws Exception {
    startProxy();
    Agent carol = agent("carol", Scheme.PROXYCHAIN);
    carol.calls(1);
    agent("bob", Scheme.DIGEST).calls(1);

    loseServer();
    realm.admin("", "user", "remove", "carol").done();
    carol.calls(1);
    regainServer();

    assertThat(cache().find("bob")).isNotNull();
    assertThat(carol.call()).isEqualTo(403);
  }

  @Test
  void revokedProxyAdmitsNobodyNotEvenFromItsBackupFile() throws Exception {
    Path backup = folder.resolve("east.backup");
    realm.admin("", "backup", "east", "--out", backup.toString()).done();
    startProxy(builder -> builder.backup(backup));
    preload();

    realm.admin("", "proxy", "revoke", "east").done();
    soon().until(() -> !stats().connected());

    assertThat(agent("alice", Scheme.PROXYCHAIN).call()).isEqualTo(503);
    assertThat(agent("alice", Scheme.DIGEST).call()).isEqualTo(503);
    assertThatThrownBy(() -> client.awaitReady(PATIENCE)).hasMessageContaining("revoked");

    wiring.cut();
    launchProxy(builder -> builder.backup(backup));
    assertThat(agent("alice", Scheme.PROXYCHAIN).call()).isEqualTo(503);
  }
}
