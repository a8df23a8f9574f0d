package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.admin.TokenAdmin;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.token.AdminToken;
import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a database that several servers share must do besides. */
abstract class SharedDatabaseContract extends StoreTest {
  protected DatabaseAddress address;

  abstract DatabaseServer database();

  /** Returns a statement that keeps others from reading the accounts. */
  abstract String lockAccountsTable();

  /** Returns a query for the text of each statement that runs. */
  abstract String runningStatements();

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
  void tokenIsFoundByItsHashUntilItIsRevoked() {
    TokenAdmin tokens = server.admin().tokens();
    tokens.add("billing", null, false);
    String hash =
        home.tokens().hashIfGenuine(tokens.add("portal", TestServer.REALM, true)).orElseThrow();
    assertThat(home.tokens().findByHash(hash).orElseThrow())
        .extracting(AdminToken::name, AdminToken::realm, AdminToken::readOnly)
        .containsExactly("portal", TestServer.REALM, true);

    tokens.revoke("portal");

    assertThat(home.tokens().findByHash(hash)).isEmpty();
    assertThat(tokens.list(new PageRequest("", 10, "")).items())
        .extracting(AdminToken::name)
        .containsExactly("billing");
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
    assertThat(wrong.err()).contains("user and password");
    assertThat(wrong.err()).doesNotContain("not-the-secret");
    assertThat(other).isEmptyDirectory();
  }

  @Test
  void killedDatabaseLosesNothingAndTheServerRecovers() throws Exception {
    WireProxy before = ready(edge);
    server.setEnabled("alice", false);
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

  @ParameterizedTest
  @ValueSource(strings = {"", "?sslmode=disable"})
  void silentFirstHostDoesNotBlockFailover(String settings) throws Exception {
    // The system completes the handshake of a connection that nobody accepts.
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      DatabaseAddress real = database().newDatabase();
      String url = real.url().replace("//", "//127.0.0.1:" + silent.getLocalPort() + ",");
      var both = new DatabaseAddress(url + settings, real.user(), real.password());

      TestServer pair = closeLater(TestServer.create(folder.resolve("pair"), both, clock));
      Path bundle = pair.addProxy("edge");
      pair.addUsers(null, names(1));

      WireProxy proxy = closeLater(WireProxy.ready(pair.start().address(), bundle));
      assertThat(proxy.fetch("user0").chain()).isNotNull();
    }
  }

  @Test
  void statementThatTimesOutEndsInTheDatabaseTooButACommandsWaits() throws Exception {
    server.addUser("bob");
    CompletableFuture<Outcome> command;
    try (Connection holder = DatabaseServer.connect(address);
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute("SELECT id FROM pc_accounts FOR UPDATE");
      command = CompletableFuture.supplyAsync(() -> server.admin("", "user", "disable", "bob"));
      await().atMost(Program.PATIENCE).until(() -> waitingStatements() == 1);

      Throwable timedOut = catchThrowable(() -> server.setEnabled("alice", false));

      assertThat(waitingStatements()).isOne();
      assertThat(timedOut).hasMessageContaining("may hold a lock").hasMessageNotContaining("space");
      assertThat(command).isNotDone();
    }
    command.join().done();
  }

  @Test
  void readUnderATableLockEndsInTheDatabaseToo() throws Exception {
    try (Connection holder = DatabaseServer.connect(address);
        Statement statement = holder.createStatement()) {
      holder.setAutoCommit(false);
      statement.execute(lockAccountsTable());

      Throwable timedOut = catchThrowable(() -> accounts.find(List.of("alice")));

      assertThat(waitingStatements()).isZero();
      assertThat(timedOut).hasMessageContaining("may hold a lock");
    }
    assertThat(accounts.find(List.of("alice"))).containsKey("alice");
  }

  private long waitingStatements() throws SQLException {
    try (Connection connection = DatabaseServer.connect(address);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(runningStatements())) {
      long count = 0;
      while (rows.next()) {
        count += String.valueOf(rows.getString(1)).contains("FROM pc_accounts") ? 1 : 0;
      }
      return count;
    }
  }

  static void awaitRecovery(CredentialServer serving, Accounts accounts) {
    await()
        .atMost(Program.PATIENCE)
        .ignoreExceptionsInstanceOf(DatabaseFailure.class)
        .until(() -> serving.whyNotReady().isEmpty() && accounts.countHomeUsers("nobody") == 0);
  }

  @Test
  void upgradeThatFailsHalfWayIsFinishedByTheNextCommand() throws Exception {
    DatabaseAddress other = database().newDatabase();
    Path released = Schema1Test.releasedHome(folder.resolve("released"), other);
    try (Connection connection = DatabaseServer.connect(other);
        Statement statement = connection.createStatement()) {
      statement.execute("ALTER TABLE pc_accounts RENAME TO pc_away");
      Outcome.of(released, clock, "", "user", "list").failed(1, "pc_accounts");
      statement.execute("ALTER TABLE pc_away RENAME TO pc_accounts");
    }

    assertThat(Outcome.of(released, clock, "", "user", "list").done()).contains("alice\ttrue");
    Outcome.of(released, clock, "", "realm", "set", TestServer.REALM, "--country=US").done();
  }
}
