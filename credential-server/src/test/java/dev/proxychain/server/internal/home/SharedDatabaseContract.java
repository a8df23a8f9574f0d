package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a database that several servers share must do besides. */
abstract class SharedDatabaseContract extends StoreTest {
  protected DatabaseAddress address;

  abstract DatabaseServer database();

  @Override
  protected DatabaseAddress newDatabase() throws SQLException {
    address = database().newDatabase();
    return address;
  }

  @Test
  void joinedServerSharesAccountsLeasesAndRevocations() throws Exception {
    String joinFile = folder.resolve("join").toString();
    server.admin("", "server", "add", "--name", "two.example.com", "--out", joinFile).done();
    Outcome.of(folder.resolve("two"), clock, "", "init", "--join", joinFile).done();
    TestServer second = closeLater(new TestServer(folder.resolve("two"), clock));
    WireProxy atFirst = ready(edge);
    WireProxy atSecond = closeLater(WireProxy.ready(second.start().address(), edge));

    assertThat(Certificates.hosts(atSecond.serverCertificate())).contains("two.example.com");
    assertThat(atSecond.leases()).isEqualTo(atFirst.leases());
    assertThat(atSecond.fetch("alice").states().packed())
        .isNotEmpty()
        .isEqualTo(atFirst.fetch("alice").states().packed());

    second.admin("", "user", "disable", "alice").done();
    for (WireProxy proxy : List.of(atFirst, atSecond)) {
      assertThat(proxy.next(ToProxy.Revoked.class).changes())
          .containsExactly(new ToProxy.Change("alice", false));
    }
  }

  @Test
  void initNeverTakesOverADeploymentOrShowsAPassword() {
    Path other = folder.resolve("other");
    String[] init = {
      "init",
      "--realm=other",
      "--db",
      address.url(),
      "--db-user",
      address.user(),
      "--db-password-stdin"
    };

    Outcome.of(other, clock, address.password(), init).failed(1, "already holds a deployment");
    Outcome wrong = Outcome.of(other, clock, "not-the-secret", init);

    wrong.failed(1, "The database failed");
    assertThat(wrong.err()).doesNotContain("not-the-secret");
    assertThat(other).isEmptyDirectory();
  }

  @Test
  void killedDatabaseLosesNothingAndTheServerRecovers() throws Exception {
    WireProxy before = ready(edge);
    accounts.setEnabled("alice", false);
    before.next(ToProxy.Revoked.class);

    database().kill();
    try {
      before.send(
          new ToServer.Queries(
              List.of(ToServer.Ask.of(7, Query.fresh("alice", WireProxy.BOTH, List.of())))));
      assertThat(before.next(ToProxy.class))
          .isInstanceOfAny(ToProxy.Failed.class, ToProxy.Refusal.class);
      await().atMost(Program.PATIENCE).until(() -> serving().whyNotReady().isPresent());
      connect(edge).greet(Wire.NO_CURSOR).assertRefused(ToProxy.Reason.UNAVAILABLE);
    } finally {
      database().start();
    }

    awaitRecovery(serving(), accounts);
    assertThat(ready(edge).fetch("alice").revision()).isEqualTo(Grant.NO_ACCOUNT);
    assertThat(accounts.find(List.of("alice"))).containsKey("alice");
  }

  static void awaitRecovery(CredentialServer serving, Accounts accounts) {
    await()
        .atMost(Program.PATIENCE)
        .ignoreExceptionsInstanceOf(DatabaseFailure.class)
        .until(() -> serving.whyNotReady().isEmpty() && accounts.countHomeUsers("nobody") == 0);
  }
}
