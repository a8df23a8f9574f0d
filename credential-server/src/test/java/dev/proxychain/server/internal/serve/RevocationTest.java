package dev.proxychain.server.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import java.util.List;
import org.junit.jupiter.api.Test;

class RevocationTest extends HomeFixture {
  @Test
  void commandReachesEveryProxyAndSaysWhoseHomeUserItIs() throws Exception {
    WireProxy atHome = ready(edge);
    WireProxy elsewhere = ready(server.addProxy("other"));

    server.admin("new", "user", "passwd", "alice", "--password-stdin").done();

    assertThat(atHome.next(ToProxy.Revoked.class).changes())
        .containsExactly(new ToProxy.Change("alice", true));
    assertThat(elsewhere.next(ToProxy.Revoked.class).changes())
        .containsExactly(new ToProxy.Change("alice", false));
  }

  @Test
  void proxyThatWasAwayHearsAllBeforeItIsReady() throws Exception {
    long cursor = ready(edge).readyCursor();
    server.addUsers(null, names(2 * Wire.MAX_BATCH));

    WireProxy back = connect(edge).catchUp(cursor);

    assertThat(
            back.missed().stream()
                .flatMap(message -> ((ToProxy.Revoked) message).changes().stream())
                .map(ToProxy.Change::accountId)
                .toList())
        .isEqualTo(names(2 * Wire.MAX_BATCH).toList());
    assertThat(back.readyCursor()).isEqualTo(home.changes().head());
  }

  @Test
  void cursorThatARestoreLostRevokesEverything() throws Exception {
    server.addUser("bob");
    long lost = home.changes().head();
    execute("DELETE FROM pc_changes WHERE log_position = ?", lost);
    server.addUser("carol");
    long head = home.changes().head();

    for (long cursor : List.of(lost, head + 1)) {
      assertThat(connect(edge).catchUp(cursor).missed())
          .containsExactly(new ToProxy.RevokedAll(head));
    }
  }

  @Test
  void hugeChangesTakeOneMessageAndOnlyAddingRevokesNothing() throws Exception {
    WireProxy proxy = ready(edge);

    home.changes()
        .edit(
            edit -> {
              edit.changedAccount("alice");
              names(Edit.MAX_NAMES + 1).forEach(edit::addedAccount);
            });
    assertThat(proxy.next(ToProxy.Revoked.class).changes())
        .containsExactly(new ToProxy.Change("alice", true));
    assertThat(proxy.next(ToProxy.ManyAdded.class).cursor()).isEqualTo(home.changes().head());

    home.changes().edit(edit -> names(Edit.MAX_NAMES + 1).forEach(edit::changedAccount));
    assertThat(proxy.next(ToProxy.RevokedAll.class).cursor()).isEqualTo(home.changes().head());
  }

  @Test
  void revokedProxyIsCutOffAndOthersAreNot() throws Exception {
    WireProxy revoked = ready(edge);
    WireProxy other = ready(server.addProxy("other"));

    server.admin("", "proxy", "revoke", "edge").done();

    revoked.assertRefused(ToProxy.Reason.REVOKED);
    connect(edge).greet(Wire.NO_CURSOR).assertRefused(ToProxy.Reason.REVOKED);
    assertThat(other.fetch("alice").chain()).isNotNull();
  }

  @Test
  void serverThatCannotReadTheLogTurnsProxiesAwayUntilItCan() throws Exception {
    WireProxy proxy = ready(edge);

    behindItsBack("ALTER TABLE pc_change_head RENAME TO hidden");
    proxy.assertRefused(ToProxy.Reason.UNAVAILABLE);
    assertThat(serving().whyNotReady().orElseThrow()).contains("The database failed");

    behindItsBack("ALTER TABLE hidden RENAME TO pc_change_head");
    await().atMost(Program.PATIENCE).until(() -> serving().whyNotReady().isEmpty());
    assertThat(ready(edge).fetch("alice").chain()).isNotNull();
  }

  // A transaction may not change the schema.
  private void behindItsBack(String statement) {
    home.database()
        .read(
            sql -> {
              sql.update(statement);
              return statement;
            });
  }
}
