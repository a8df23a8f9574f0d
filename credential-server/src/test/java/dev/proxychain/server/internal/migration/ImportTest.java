package dev.proxychain.server.internal.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.server.internal.account.AllowedScheme;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.ChangeLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ImportTest extends ImportFixture {
  private static String rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "u" + i + ",secret\n")
        .collect(Collectors.joining("", "username,password\n", ""));
  }

  @Test
  void aRepeatRevokesOnlyWhatChanged() throws IOException {
    assertThat(importText(rows(1200), "--proxy=east").done()).contains("1200 added");
    ChangeLog changes = server.home().changes();
    long before = changes.head();

    String next = rows(1201).replace("u7,secret", "u7,other");
    assertThat(importText(next, "--dry-run").done()).contains("1 added, 1 changed, 1199 unchanged");
    assertThat(changes.head()).isEqualTo(before);
    assertThat(stored())
        .hasSize(1200)
        .contains(user("u7", "secret").withHomeProxies(List.of("east")));

    assertThat(importText(next).done()).contains("1 added, 1 changed, 1199 unchanged");
    assertThat(changes.after(before, 10).orElseThrow())
        .extracting(Change::name)
        .containsExactly("u7", "u1200");
    assertThat(stored()).contains(user("u7", "other").withHomeProxies(List.of("east")));
  }

  @Test
  void findsADuplicateFarFromItsFirstRow() throws IOException {
    importText(rows(5000) + "u3,again\n").failed(1, "line 5002: u3 is a duplicate of line 5.");
  }

  // The warning about the hash comes between the readings.
  private Import rewrittenBetweenReadings(String rewritten) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("users.csv"), "username,password,ha1\nu0,a,stale\nu1,secret,\n");
    Consumer<String> rewrite =
        line -> {
          try {
            if (line.startsWith("warning")) {
              Files.writeString(file, rewritten);
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    var options =
        new ImportOptions(REALM, ImportOptions.OtherRealms.REFUSE, List.of(), false, false);
    return new Import(server.home(), new SubscriberFile(file, null, false), options, rewrite);
  }

  @Test
  void undoesStoredRowsWhenTheSourceGoesBadBetweenItsReadings() throws IOException {
    server.admin().users().create(REALM, "u0", new UserFields().password("before"));
    Import job = rewrittenBetweenReadings(rows(1200) + "late,\n");

    assertThatThrownBy(job::run).hasMessageContaining("1 bad row");
    assertThat(stored()).containsExactly(user("u0", "before"));
  }

  @Test
  void refusesAFileThatChangesBetweenItsReadings() throws IOException {
    String start = "username,password,ha1\nu0,a,stale\n";
    for (String halfWritten : List.of(start, start + "u1,sec,", rows(1200))) {
      Import job = rewrittenBetweenReadings(halfWritten);

      assertThatThrownBy(job::run).hasMessageContaining("changed while it was read");
      assertThat(stored()).isEmpty();
    }
  }

  @Test
  void keepsWhatAnOperatorRestricted() throws Exception {
    List<String> aliases = List.of("tel:+15550100");
    server
        .admin()
        .users()
        .create(REALM, "ann", new UserFields().password("old").enabled(false).aliases(aliases));
    server.admin("old", "user", "add", "pc", "--password-stdin", "--schemes=pc").done();
    server.admin("old", "user", "add", "md", "--password-stdin", "--schemes=digest").done();

    String fewerHashes = "username,ha1\nann," + ha1("MD5", "ann", "old");
    assertThat(importText(fewerHashes).done()).contains("0 changed");
    importText("username,password\nann,new\npc,new\nmd,new\n").done();

    assertThat(stored())
        .containsExactly(
            disabled(user("ann", "new")).withAliases(aliases),
            User.of("pc", user("pc", "new").secrets().allowingOnly(Set.of(AllowedScheme.PC))),
            User.of("md", user("md", "new").secrets().allowingOnly(Set.of(AllowedScheme.DIGEST))));
    importText("username,ha1b\npc," + "0".repeat(32)).failed(1, "pc allows only Proxychain");
  }

  @Test
  void aColumnOfAliasesReplacesThem() throws IOException {
    importText("username,password,aliases\nann,x,\"+1555; sip:a@b.example;user=phone,tel:+2\"")
        .done();
    assertThat(stored().get(0).aliases())
        .containsExactly("tel:+1555", "sip:a@b.example;user=phone", "tel:+2");
    importText("username,password,aliases\nann,x,").done();
    assertThat(stored()).containsExactly(user("ann", "x"));
  }

  @Test
  void onlyRealmSkipsOtherDomains() throws IOException {
    String text = "username,domain,password\nann,example.org,a\nann,Example.COM,b\n";
    assertThat(importText(text, "--only-realm").done()).contains("1 added", "1 of other realms");
    assertThat(stored()).containsExactly(user("ann", "b"));
  }

  @Test
  void warnsWhenAPasswordAndItsHashDisagree() throws Exception {
    String text = "username,password,ha1\nann,7," + ha1("MD5", "ann", "007");
    assertThat(importText(text).err()).contains("line 2 has a hash that is not that of the");
    assertThat(stored()).containsExactly(user("ann", "7"));

    importText(text, "--ignore-passwords").done();
    assertThat(stored().get(0).secrets().key()).isEqualTo(user("ann", "007").secrets().key());
  }
}
