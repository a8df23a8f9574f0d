package dev.proxychain.server.internal.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.testing.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RealmImportTest extends ImportFixture {
  private static final String ALL = "--all-realms";

  private List<String> realms() {
    return server.home().realms().page("", 5000).stream().map(RealmSettings::name).toList();
  }

  private void addAcme() {
    server.admin("", "realm", "add", "acme.example", "--domain=sip.acme.example").done();
  }

  @Test
  void eachRowGoesToTheRealmOfItsDomain() throws IOException {
    addAcme();
    String rows =
        "username,domain,password\n100,,a\n100,SIP.acme.example,b\n100,New.example.,c\n101,new.example,d\n";
    assertThat(importText(rows).err())
        .contains("line 5: The domain new.example is not", "--all-realms");

    assertThat(importText(rows, ALL, "--dry-run").done())
        .contains("Would import", "4 added, 0 changed, 0 unchanged, 1 new realm.");
    assertThat(realms()).containsExactly("acme.example", REALM);
    assertThat(stored()).isEmpty();

    Outcome outcome = importText(rows, ALL);
    assertThat(outcome.done()).contains("4 added", "1 new realm.");
    assertThat(outcome.err().lines()).containsExactly("note: These realms are new: new.example.");
    assertThat(stored())
        .containsExactly(
            user("100", "a"),
            user("acme.example", "100", "b"),
            user("new.example", "100", "c"),
            user("new.example", "101", "d"));
    assertThat(server.admin("", "audit").done()).contains("4 added, 0 changed, 1 new realm\n");
    assertThat(importText(rows.replace(",c", ",x"), ALL).done())
        .contains("0 added, 1 changed, 3 unchanged, 0 new realms.");
  }

  @Test
  void newRealmIsSpelledAsMostHashesHaveIt() throws Exception {
    String rows = "username,domain,ha1\n";
    for (String address : List.of("ann,ACME.example", "bob,Acme.Example", "eve,Acme.Example")) {
      rows += address + "," + hash("MD5", address.replace(',', ':') + ":hush") + "\n";
    }

    assertThat(importText(rows, ALL).err())
        .contains("line 2 has only hashes, and a domain spelled unlike the realm");
    assertThat(realms()).containsExactly("Acme.Example", REALM);
    assertThat(stored().get(1).secrets().key())
        .isEqualTo(user("Acme.Example", "bob", "hush").secrets().key());
  }

  @Test
  void badRowsAddNoRealm() throws IOException {
    addAcme();
    Outcome outcome =
        importText(
            """
            username,domain,realm,password
            100,new.example,*,a
            100,NEW.example,,a
            100,hush hush,,a
            login,,carrier.example,a
            login,new.example,carrier.example,a
            ann@new.example,new.example,,a
            101,,acme.example,a
            """,
            ALL);

    assertThat(outcome.err()).doesNotContain("hush");
    assertThat(outcome.err().lines().toList())
        .zipSatisfy(
            List.of(
                "line 3: 100@new.example is a duplicate of line 2",
                "line 4: The domain is not a host name",
                "line 5: The realm carrier.example is none of this server's",
                "line 6: The realm carrier.example is not that of the domain",
                "line 7: A username does not include the realm",
                "error: Nothing was imported"),
            (line, start) -> assertThat(line).startsWith(start));
    assertThat(realms()).containsExactly("acme.example", REALM);
    importText("", ALL, "--only-realm").failed(2, "Give either");
    importText("", ALL, "--realm=acme.example").failed(2, "Give either");
  }

  @Test
  void realmTakesItsOwnDomainsAndTheRowsWithNone() throws IOException {
    String rows = "username,domain,password\n100,,a\n101,sip.acme.example,b\n102,example.com,c\n";
    String acme = "--realm=ACME.example";
    importText(rows, acme).failed(1, "use 'realm add'");
    addAcme();
    importText(rows, acme)
        .failed(1, "line 4: The domain example.com is not the realm acme.example");
    assertThat(importText(rows, acme, "--only-realm", "--dry-run").done()).contains("2 added");
    assertThat(stored()).isEmpty();

    importText(rows, acme, "--only-realm").done();
    assertThat(stored())
        .containsExactly(user("acme.example", "100", "a"), user("acme.example", "101", "b"));
    assertThat(server.admin("", "audit", acme).done()).contains("\tuser import\t");
  }

  @Test
  void manyRealmsAreOneChangeAndTheirWarningsAreCounted() throws IOException {
    int count = Edit.MAX_DIRECTORY_NAMES + 1;
    String rows =
        IntStream.range(0, count)
            .mapToObj(i -> "100,r" + i + ".example,a,sip:alice@example.com\n")
            .collect(Collectors.joining("", "username,domain,password,aliases\n", ""));
    long before = server.home().changes().head();

    assertThat(importText(rows, ALL).err().lines())
        .hasSize(12)
        .anyMatch(line -> line.contains(count - 10 + " more aliases"))
        .anyMatch(line -> line.endsWith("r9.example and " + (count - 10) + " more."));
    assertThat(server.home().changes().after(before, 2).orElseThrow())
        .extracting(Change::kind)
        .containsExactly(Change.Kind.DIRECTORY, Change.Kind.ACCOUNT);
    assertThat(importText(rows, ALL).done()).contains(count + " unchanged, 0 new realms");
  }

  @Test
  void oneImportAddsOnlySoManyRealms() {
    var added = new NewRealms(Map.of());
    IntStream.range(0, NewRealms.MAX).forEach(i -> added.of("r" + i, false));

    assertThat(added.of("R0", false).name()).isEqualTo("r0");
    assertThatThrownBy(() -> added.of("more", false)).hasMessageContaining("at most 100000 realms");
  }
}
