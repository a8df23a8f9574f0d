package dev.proxychain.server.internal.home;

import static dev.proxychain.server.testing.TestServer.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.backup.BackupFile;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.server.internal.admin.RealmFields;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.Schema1;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The released home opens as the default realm. This runs it on H2, and subclasses on others. */
public class Schema1Test {
  private final ManualClock clock = new ManualClock(StoredHomes.MADE);
  @TempDir Path folder;

  protected DatabaseAddress newDatabase() throws SQLException {
    return DatabaseAddress.embedded();
  }

  /** Returns the released home, with its rows in this database. */
  static Path releasedHome(Path folder, DatabaseAddress address) throws IOException, SQLException {
    StoredHomes.RELEASED.unzipInto(folder);
    if (address.isEmbedded()) {
      return folder.resolve("home");
    }
    HomeFiles files = HomeFiles.read(folder.resolve("home"));
    String url = "jdbc:h2:" + folder.resolve("home/db/accounts");
    try (Connection h2 =
        DriverManager.getConnection(url, files.database().user(), files.database().password())) {
      Schema1.copy(h2, address);
    }
    Path moved = folder.resolve("moved");
    new HomeFiles(files.realm(), address, files.key(), files.authority(), files.server())
        .write(moved);
    return moved;
  }

  @Test
  protected void opensWholeAsTheDefaultRealm() throws Exception {
    try (var server = new TestServer(releasedHome(folder, newDatabase()), clock)) {
      Home home = server.home();
      Bundle bundle = Bundle.read(folder.resolve("edge.bundle"));
      assertThat(home.accounts().find(List.of("alice")).get("alice").user().secrets())
          .isEqualTo(TestServer.user("alice").secrets());
      assertThat(server.admin("", "user", "list").done().lines().skip(1))
          .containsExactly(
              "alice\ttrue\tpc,digest\tedge\ttel:+15550100", "bob\tfalse\tdigest\t-\t-");
      assertThat(server.admin("", "realm", "list").done().lines().skip(1))
          .containsExactly("example.com\ttrue\t-\t-\t-\t-\t-");
      assertThat(server.admin("", "audit").done()).contains("\tinit\t", "\tuser disable\tbob");
      assertThat(server.admin("", "audit", "--realm", REALM).done())
          .contains("\tuser disable\tbob");
      assertThat(home.proxies().statusOf(bundle.certificate()))
          .isEqualTo(Proxies.CertificateStatus.VALID);
      assertThat(home.proxies().require("edge").restriction().realms()).isEmpty();
      assertThat(home.accounts().countHomeUsers("edge")).isOne();

      Path backup = folder.resolve("edge.backup");
      server.admin("", "backup", "edge", "--out=" + backup).done();
      try (var file = BackupFile.open(backup, bundle.secret())) {
        assertThat(file.find("alice").profile().aliases()).containsExactly("tel:+15550100");
        assertThat(file.find("bob")).isNull();
      }

      // A proxy that was current before the upgrade goes on from its place in the log.
      long cursor = home.changes().head();
      server.admin().realms().create("acme.example", RealmFields.NONE);
      server.admin().users().create("acme.example", "alice", new UserFields().password("other"));
      server.admin().numbers().add(REALM, "alice", List.of("+15550100"));
      assertThat(home.changes().after(cursor, 10).orElseThrow())
          .extracting(Change::kind)
          .containsExactly(Change.Kind.REALM, Change.Kind.ACCOUNT, Change.Kind.NUMBERS);

      server.admin("", "realm", "set", REALM, "--max-calls=4").done();
      server.admin("", "user", "set", "alice", "--calls-per-minute=unlimited").done();
      assertThat(server.admin("", "user", "show", "alice").done())
          .contains("\ncallsPerMinute\tunlimited\nmaxCallsInForce\t4\n");
    }
  }
}
