package dev.proxychain.server.internal.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import dev.proxychain.AccountKey;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.DriverManager;
import java.util.List;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

class CommandsTest extends HomeFixture {
  private Outcome run(String line) {
    return server.admin("pass word\n", line.replace("DIR", folder.toString()).split(" "));
  }

  private Secrets secretsOf(String name) {
    return accounts.find(List.of(name)).get(name).user().secrets();
  }

  @Test
  void accountsAreAddedChangedAndListed() {
    run("user add bob --password-stdin --schemes digest --alias tel:+1 --alias tel:+2").done();
    String key = run("user add @\"carol --generate-key --proxy edge").done().strip();
    run("user passwd bob --password-stdin").done();
    run("user alias remove bob tel:+1").done();
    run("user alias add bob sip:sales@example.com").done();
    run("user disable bob").done();
    run("user remove alice").done();

    assertThat(secretsOf("@\"carol")).isEqualTo(Secrets.fromKey(AccountKey.fromHex(key)));
    assertThat(secretsOf("bob"))
        .isEqualTo(new Secrets(null, Ha1Set.fromPassword("bob", TestServer.REALM, "pass word")));
    assertThat(JsonParser.parseString(run("user list --json").done()))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"username": "bob", "enabled": false, "schemes": ["digest"], "proxy": null,
                  "aliases": ["tel:+2", "sip:sales@example.com"]},
                 {"username": "@\\"carol", "enabled": true, "schemes": ["pc"], "proxy": "edge",
                  "aliases": []}]
                """));
    run("user enable bob").done();
    run("user move bob --proxy later").done();
    assertThat(run("user list --proxy later").done().lines())
        .containsExactly(
            "username\tenabled\tschemes\tproxy\taliases",
            "bob\ttrue\tdigest\tlater\ttel:+2,sip:sales@example.com");
    assertThat(run("proxy list --json").done()).contains("{\"id\":\"edge\",\"revoked\":false,");
    assertThat(run("audit").done())
        .contains("\tuser alias remove\tbob tel:+1\n")
        .doesNotContain(key, "pass word");
  }

  @Test
  void outReplacesOnlyAnEmptyFileOrOneOfItsOwnKind() throws IOException {
    Path backup = Files.createFile(folder.resolve("backup"));
    run("backup edge --out " + backup).done();
    run("backup edge --out " + backup).done();
    run("proxy renew edge --out " + edge).done();
    byte[] backupBytes = Files.readAllBytes(backup);
    byte[] bundleBytes = Files.readAllBytes(edge);

    run("backup edge --out " + edge).failed(1, "is not a backup file");
    run("proxy renew edge --out " + backup).failed(1, "is not a bundle");

    assertThat(backup).hasBinaryContent(backupBytes);
    assertThat(edge).hasBinaryContent(bundleBytes);
  }

  @Test
  void badInputIsRefusedWithItsReasonAndChangesNothing() throws IOException {
    Files.writeString(folder.resolve("taken"), "format=2");
    String audit = run("audit").done();

    run("user add alice --password-stdin").failed(1, "alice exists");
    run("user add bob@example.com --password-stdin").failed(1, "Leave out @example.com");
    run("user add bo\nb --password-stdin").failed(1, "no control character");
    run("user add bob --password-stdin --alias 5550100").failed(1, "An alias is a URI");
    run("user add bob").failed(2, "either --password-stdin or --generate-key");
    run("user add bob --generate-key --schemes digest").failed(2, "Digest needs a password");
    run("user add bob --password-stdin --schemes basic").failed(2, "--schemes");
    run("user disable Alice").failed(1, "no user Alice");
    run("user alias remove alice tel:+1").failed(1, "has no alias");
    run("user").failed(2, "subcommand");
    run("proxy add edge --out DIR/new").failed(1, "proxy renew");
    run("proxy add new --out DIR/taken").failed(1, "already exists");
    run("proxy add new --out DIR/missing/new").failed(1, "does not exist");
    run("proxy add a,CN=b --out DIR/new").failed(1, "A proxy's id");
    run("proxy revoke nobody").failed(1, "no proxy nobody");
    run("backup edge --out DIR").failed(1, "not an ordinary file");
    run("backup edge --out DIR/new --hours 0").failed(2, "--hours must be");
    run("server add --name two --out DIR/new").failed(1, "H2 serves one server");
    run("server renew --name host:7400").failed(1, "with no port");
    run("init --realm example.org").failed(1, "already holds");
    run("serve --listen 127.0.0.1:0").failed(1, "already runs");

    assertThat(run("audit").done()).isEqualTo(audit);
    assertThat(folder.resolve("new")).doesNotExist();
    Path other = folder.resolve("other");
    Outcome.of(other, clock, "", "user", "list").failed(1, "run 'init' first");
    Outcome.of(other, clock, "", "init", "--join", folder + "/taken").failed(1, "has format 2");
    Outcome.of(other, clock, "", "init", "--join", edge.toString()).failed(1, "not a join file");
    Outcome.of(other, clock, "", "init", "--realm=a", "--db=jdbc:sqlite:a")
        .failed(1, "jdbc:postgresql:");
  }

  @Test
  void databaseBackupRestoresWithTheHomesKeys() throws IOException {
    run("database backup --out DIR/copy.zip").done();
    run("user remove alice").done();
    server.close();

    try (var zip = new ZipInputStream(Files.newInputStream(folder.resolve("copy.zip")))) {
      assertThat(zip.getNextEntry().getName()).isEqualTo("accounts.mv.db");
      Files.copy(
          zip, folder.resolve("home/db/accounts.mv.db"), StandardCopyOption.REPLACE_EXISTING);
    }

    assertThat(run("user list").done()).contains("alice\ttrue\tpc,digest");
  }

  @Test
  void databasePortNeedsBothSecretsOfTheHome() throws IOException {
    String address = Files.readString(folder.resolve("home/db/address"));
    assertThat(address).startsWith("tcp://127.0.0.1:");
    String listener = "jdbc:h2:" + address.substring(0, address.lastIndexOf('/') + 1);

    assertThatThrownBy(() -> DriverManager.getConnection("jdbc:h2:" + address, "proxychain", ""))
        .hasMessageContaining("Wrong user name or password");
    assertThatThrownBy(() -> DriverManager.getConnection(listener + "mem:other", "sa", ""))
        .hasMessageContaining("Wrong user name or password");
  }
}
