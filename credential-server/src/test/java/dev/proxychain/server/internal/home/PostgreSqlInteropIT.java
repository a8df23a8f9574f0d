package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.PostgreSql;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgreSqlInteropIT extends SharedDatabaseContract {
  @AutoClose private static PostgreSql database;

  @BeforeAll
  static void start() throws IOException {
    database = PostgreSql.started();
  }

  @Override
  DatabaseServer database() {
    return database;
  }

  @Override
  String lockAccountsTable() {
    return "LOCK TABLE pc_accounts";
  }

  @Override
  String runningStatements() {
    return "SELECT query FROM pg_stat_activity WHERE state = 'active'";
  }

  @Test
  void proxyThatIsAheadOfARestoredDatabaseDropsEverything() throws Exception {
    database.dump(address);
    server.addUser("lost");
    long heard = home.changes().head();
    server.close();

    database.restore(address);
    TestServer restored = closeLater(new TestServer(folder.resolve("home"), clock));
    clock.advance(Duration.ofMinutes(1));
    restored.addUsers(null, names(3));
    WireProxy proxy =
        closeLater(WireProxy.connect(restored.start().address(), edge)).catchUp(heard);

    assertThat(proxy.missed()).singleElement().isInstanceOf(ToProxy.RevokedAll.class);
    assertThat(proxy.fetch("alice").chain()).isNotNull();
    assertThat(proxy.fetch("lost").chain()).isNull();
  }

  @Test
  void failsOverToAStreamingReplica() throws Exception {
    PostgreSql primary = closeLater(PostgreSql.started());
    PostgreSql replica = closeLater(primary.startReplica());
    // The replica comes first in the URL, so using it while it is read-only would fail here.
    TestServer pair =
        closeLater(
            TestServer.create(
                folder.resolve("pair"), replica.alsoIn(primary.newDatabase()), clock));
    Path bundle = pair.addProxy("edge");
    CredentialServer serving = pair.start();
    WireProxy before = closeLater(WireProxy.ready(serving.address(), bundle));
    pair.admin("secret", "user", "add", "bob", "--password-stdin").done();

    primary.kill();
    replica.promote();
    awaitRecovery(serving, pair.home().accounts());

    WireProxy after =
        closeLater(WireProxy.connect(serving.address(), bundle)).catchUp(before.readyCursor());
    assertThat(after.missed()).singleElement().isInstanceOf(ToProxy.Revoked.class);
    assertThat(after.leases()).isEqualTo(before.leases());
    assertThat(after.fetch("bob").chain()).isNotNull();
    pair.admin("", "user", "disable", "bob").done();
    assertThat(after.next(ToProxy.Revoked.class).changes())
        .containsExactly(new ToProxy.Change("bob", false));
  }
}
