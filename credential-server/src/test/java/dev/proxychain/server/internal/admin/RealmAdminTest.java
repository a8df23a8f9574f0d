package dev.proxychain.server.internal.admin;

import static dev.proxychain.server.internal.change.Refusal.Kind.CONFLICT;
import static dev.proxychain.server.internal.change.Refusal.Kind.INVALID;
import static dev.proxychain.server.internal.change.Refusal.Kind.NOT_FOUND;
import static dev.proxychain.server.internal.change.Refusal.Kind.VERSION_MISMATCH;
import static dev.proxychain.server.testing.TestServer.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.change.AuditLog;
import dev.proxychain.server.internal.proxy.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RealmAdminTest extends AdminFixture {
  private static RealmFields domains(String... hosts) {
    return new RealmFields(List.of(hosts), null, null);
  }

  @Test
  void accountsOfOneNameAreApart() {
    assertThat(stored(ZETA, "100").user().secrets())
        .isEqualTo(Secrets.fromPassword("100", ZETA, "hush"));
    assertThat(
            announcedBy(
                () ->
                    admin
                        .users()
                        .patch("ZETA.EXAMPLE", "100", new UserFields().enabled(false), null)))
        .containsExactly("ACCOUNT 100@Zeta.example");
    assertThat(admin.users().get(ACME, "100").enabled()).isTrue();

    admin.users().create(REALM, "100@" + ACME, password());
    assertThat(all(page -> admin.users().list(REALM, page)))
        .extracting(UserView::name)
        .containsExactly("alice", "100@" + ACME);
    assertThat(admin.users().list(ACME, new PageRequest("", 5, "10")).items()).hasSize(1);
    for (String literal : List.of("acme", "%", "1_0", "!", "'")) {
      assertThat(admin.users().list(ACME, new PageRequest("", 5, literal)).items())
          .as(literal)
          .isEmpty();
    }
    String imitation = AccountIds.of("100", ACME);
    assertRefused(() -> admin.users().get(REALM, imitation), NOT_FOUND, "name", "no user");
    assertRefused(
        () -> admin.users().create(REALM, imitation, password()), INVALID, "name", "control");
    assertRefused(() -> admin.users().get("a\0b", "100"), NOT_FOUND, "realm", "of that name");

    int longest = 254 - ACME.length();
    admin.users().create(ACME, "é".repeat(longest), password());
    assertRefused(
        () -> admin.users().create(ACME, "é".repeat(longest + 1), password()),
        INVALID,
        "name",
        "at most " + longest);

    var tenant = new Admin(home, new Actor("tenant", ACME));
    assertThat(all(tenant.realms()::list))
        .extracting(realm -> realm.settings().name())
        .containsExactly(ACME);
    assertRefused(() -> tenant.users().remove(ZETA, "100", null), NOT_FOUND, "realm", "no realm");
    assertRefused(
        () -> tenant.realms().patch(ACME, domains(ZETA), null),
        CONFLICT,
        "domains",
        "belongs to another realm");
    assertThat(all(page -> tenant.audit().list(null, Instant.EPOCH, page)))
        .extracting(AuditLog.Entry::realm)
        .containsOnly(ACME);
  }

  @Test
  void hostHasOneRealm() throws Exception {
    RealmAdmin realms = admin.realms();
    long version = realms.get(ACME).version();
    var fields =
        new RealmFields(List.of("SIP.acme.example.", ACME), "gb", List.of("zeta.example", ACME));
    assertThat(announcedBy(() -> realms.patch(ACME, fields, version)))
        .containsExactly("REALM " + ACME);
    assertThat(realms.get(ACME).settings())
        .isEqualTo(new RealmSettings(ACME, List.of("sip.acme.example"), "GB", List.of(ZETA)));
    assertThat(announcedBy(() -> realms.patch(ACME, fields, null))).isEmpty();
    assertThat(realms.list(new PageRequest("", 5, "SIP.")).items())
        .containsExactly(realms.get(ACME));

    assertRefused(
        () -> realms.patch(ACME, domains(), version), VERSION_MISMATCH, "version", "changed");
    assertRefused(
        () -> realms.create("ACME.example", RealmFields.NONE), CONFLICT, "realm", "exists");
    assertRefused(
        () -> realms.create("sip.acme.example", RealmFields.NONE), CONFLICT, "host", ACME);
    assertRefused(
        () -> realms.patch(ZETA, domains("Example.com"), null), CONFLICT, "domains", REALM);
    realms.patch(ACME, domains(), null);
    realms.patch(REALM, domains("sip.acme.example"), null);

    for (int round = 0; round < 5; round++) {
      String host = "host" + round + ".example";
      assertThat(
              winnersOf(
                  () -> realms.create(host, RealmFields.NONE),
                  () -> realms.patch(ACME, domains(host), null),
                  () -> realms.patch(ZETA, domains(host), null)))
          .isOne();
    }
  }

  @Test
  void removedRealmLeavesNothingToTheNextOfItsName() throws Exception {
    admin
        .users()
        .create(
            ACME,
            "pbx",
            new UserFields().sources(List.of("192.0.2.1")).proxies(List.of("east", "edge")));
    admin.numbers().add(ACME, "pbx", List.of("+15550100"));
    admin.realms().patch(ZETA, new RealmFields(null, null, List.of(ACME, REALM)), null);
    admin.proxies().restrict("edge", null, List.of("ACME.example"));
    assertRefused(
        () -> admin.realms().remove(ACME, false, null), CONFLICT, "withUsers", "has users");
    assertRefused(() -> admin.realms().remove(REALM, true, null), CONFLICT, "default", "default");

    assertThat(announcedBy(() -> admin.realms().remove(ACME, true, null)))
        .containsExactlyInAnyOrder(
            "NUMBERS +15550100",
            "TRUNK pbx@" + ACME,
            "REALM " + ZETA,
            "REALM " + ACME,
            "ACCOUNT 100@" + ACME,
            "ACCOUNT pbx@" + ACME);
    assertThat(admin.realms().get(ZETA).settings().callers()).containsExactly(REALM);
    assertThat(home.numbers().page(0, 10)).isEmpty();
    assertThat(accounts.knownByAddress(0, 10)).isEmpty();
    assertThat(accounts.countHomeUsers("edge")).isOne();
    // Losing its last realm must not open all others to it.
    Scope scope = home.proxies().scopeOf(admin.proxies().get("edge"));
    assertThat(scope.hasRealm(ZETA) || scope.hasRealmOf("alice")).isFalse();

    for (int round = 0; round < 5; round++) {
      admin.realms().create(ACME, RealmFields.NONE);
      assertThat(all(page -> admin.audit().list(ACME, Instant.EPOCH, page)))
          .extracting(AuditLog.Entry::action)
          .containsExactly("realm add");
      assertThat(
              winnersOf(
                  () -> admin.users().create(ACME, "late", password()),
                  () -> admin.realms().remove(ACME, true, null)))
          .isPositive();
      assertThat(stored(ACME, "late")).isNull();
    }
  }

  @Test
  void importAddsRealmsWithTheirAccountsOrNeither() throws IOException {
    admin.users().create(ACME, "pbx", new UserFields().sources(List.of("192.0.2.1")));
    String rows =
        "username,domain,password,aliases\n100,new.example,a,\n101,acme.example,b,sip:100@acme.example\n";
    Path file = Files.writeString(folder.resolve("users.csv"), rows + "pbx,acme.example,c,\n");
    String[] command = {"user", "import", file.toString(), "--all-realms"};
    assertThat(announcedBy(() -> server.admin("", command).failed(1, "known by its address")))
        .isEmpty();
    assertThat(all(admin.realms()::list)).hasSize(3);

    Files.writeString(file, rows);
    assertThat(
            announcedBy(
                () ->
                    assertThat(server.admin("", command).err())
                        .contains("own address of 100@" + ACME)))
        .containsExactly("REALM new.example", "ACCOUNT 100@new.example", "ACCOUNT 101@" + ACME);
    assertThat(admin.users().get("NEW.example", "100").realm()).isEqualTo("new.example");
  }
}
