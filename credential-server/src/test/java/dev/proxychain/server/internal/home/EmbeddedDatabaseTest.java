package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.testing.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** How H2 is run and shared. */
class EmbeddedDatabaseTest extends HomeFixture {
  @Test
  void commandOutwaitsTheAddressThatAKilledServerLeft() throws IOException {
    server.close();
    Path path = folder.resolve("home");
    CompletableFuture<Outcome> second;
    try (Home first = Home.open(path, Role.COMMAND, clock);
        var stale = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      // As between the first command's taking the lock and its deleting the address.
      Files.writeString(
          path.resolve("db/address"), "tcp://127.0.0.1:" + stale.getLocalPort() + "/k");
      second = CompletableFuture.supplyAsync(() -> server.admin("", "user", "list"));
      stale.setSoTimeout((int) Program.PATIENCE.toMillis());
      stale.accept().close();
      new Admin(first, Actor.systemUser())
          .users()
          .create(TestServer.REALM, "bob", new UserFields().password("bob-secret"));
    }

    assertThat(second.join().done()).contains("alice", "bob");
  }

  @Test
  void h2HasNoBackgroundWriter() {
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.startsWith("MVStore background writer " + folder));
  }

  @Test
  void lockTimeOutIsNamedAsSuch() {
    assertThatThrownBy(
            () ->
                accounts.upsert(
                    "a test",
                    (stored, given) -> given,
                    bulk -> {
                      bulk.put(TestServer.user("alice"));
                      bulk.flush();
                      home.database()
                          .write(
                              sql -> {
                                sql.update("SET LOCK_TIMEOUT 50");
                                sql.update("UPDATE pc_accounts SET enabled = FALSE");
                                return sql;
                              });
                    }))
        .hasMessageContainingAll("Timeout trying to lock", "may hold a lock")
        .hasMessageNotContainingAny("space", "alice");
  }

  @Test
  void changeThatWouldMissTheJournalIsRefused() {
    assertThatThrownBy(
            () ->
                home.database()
                    .read(
                        sql -> {
                          sql.update("DELETE FROM pc_accounts");
                          return sql;
                        }))
        .isInstanceOf(DatabaseFailure.class);
    assertThatThrownBy(() -> execute("TRUNCATE TABLE pc_accounts"))
        .hasMessageContaining("without the journal");

    assertThat(accounts.find(List.of("alice"))).containsKey("alice");
  }

  @Test
  void journalIsShortenedAndStillHasEverything() throws IOException {
    Path journal = folder.resolve("home/db/journal");
    String large = "x".repeat(200_000);
    for (int round = 0; round < 30; round++) {
      execute("UPDATE pc_audit SET subject = ? WHERE action = 'init'", round + large);
      assertThat(Files.size(journal)).isLessThan(5 << 20);
    }
    server.setEnabled("alice", false);
    String audit = server.admin("", "audit").done();
    server.close();

    Files.delete(folder.resolve("home/db/accounts.mv.db"));

    assertThat(server.admin("", "audit").done().equals(audit)).isTrue();
    assertThat(server.admin("", "user", "list").done()).contains("alice\tfalse");
  }
}
