package dev.proxychain.server.internal.admin;

import static dev.proxychain.server.internal.change.Refusal.Kind.CONFLICT;
import static dev.proxychain.server.testing.TestServer.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.internal.account.StoredAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UserAdminTest extends AdminFixture {
  private static UserFields sources(String... networks) {
    return new UserFields().sources(List.of(networks));
  }

  private UserView patch(String name, UserFields fields) {
    return admin.users().patch(ACME, name, fields, null).value();
  }

  @Test
  void addressIsThatOfOneAccountWithNoSecret() throws Exception {
    UserAdmin users = admin.users();
    assertThat(
            announcedBy(
                () ->
                    users.create(
                        ACME, "pbx", sources("192.0.2.7", "192.0.2.0/25", "2001:db8::/48"))))
        .containsExactly("TRUNK pbx@" + ACME, "ACCOUNT pbx@" + ACME);
    assertThat(users.get(ACME, "pbx").contact()).isEqualTo("sip:192.0.2.7:5060");
    assertThat(stored(ACME, "pbx").forIssuing().orElseThrow().key()).isNull();
    for (String taken : List.of("192.0.2.127", "2001:DB8:0::1")) {
      assertRefused(
          () -> users.create(ZETA, "pbx", sources(taken)), CONFLICT, "sources", "pbx@" + ACME);
    }
    users.create(ZETA, "pbx", sources("192.0.2.128"));
    assertRefused(() -> patch("pbx", sources("192.0.2.0/24")), CONFLICT, "sources", "pbx@" + ZETA);
    users.create(ZETA, "phone", password().sources(List.of("192.0.2.7")));
    assertRefused(
        () -> users.patch(ZETA, "phone", new UserFields().noSecret(), null),
        CONFLICT,
        "sources",
        "overlaps");

    assertThat(patch("pbx", sources("198.51.100.1")).contact()).isEqualTo("sip:198.51.100.1:5060");
    users.patch(ZETA, "phone", new UserFields().noSecret(), null);
    assertThat(announcedBy(() -> assertThat(patch("pbx", password()).contact()).isEmpty()))
        .contains("TRUNK pbx@" + ACME);
    assertThat(accounts.knownByAddress(0, 10))
        .extracting(StoredAccount::realm)
        .containsExactly(ZETA, ZETA);

    for (int round = 0; round < 5; round++) {
      String name = "t" + round;
      String address = "203.0.113." + round;
      assertThat(
              winnersOf(
                  () -> users.create(ACME, name, sources(address)),
                  () -> users.create(ZETA, name, sources(address))))
          .isOne();
    }
  }

  @Test
  void sourcesAndTheLackOfASecretCannotBeWrittenIntoARow() {
    admin.users().create(REALM, "pbx", sources("192.0.2.7"));
    admin.users().create(REALM, "phone", password().sources(List.of("192.0.2.8")));
    execute("UPDATE pc_accounts SET sources = '192.0.0.0/8' WHERE username = 'pbx'");
    execute("UPDATE pc_accounts SET sources = '' WHERE username = 'phone'");
    execute("UPDATE pc_accounts SET contact = 'sip:192.0.2.9:5060' WHERE username = 'alice'");

    for (String name : List.of("pbx", "phone", "alice")) {
      assertThat(stored(REALM, name).forIssuing()).as(name).isEmpty();
    }
  }

  @Test
  void everyHomeProxyHasTheAccountOnce() {
    patch("100", new UserFields().proxies(List.of("east", "edge", "east")));
    admin.users().create(ZETA, "101", password().proxies(List.of("edge", "east")));
    admin
        .users()
        .create(ZETA, "102", password().proxies(List.of("west", "east", "edge")).enabled(false));

    List<String> paged = new ArrayList<>();
    for (List<StoredAccount> page = accounts.page("edge", 0, 1);
        !page.isEmpty();
        page = accounts.page("edge", page.get(0).id(), 1)) {
      page.forEach(account -> paged.add(account.name()));
    }
    assertThat(paged).containsExactly("alice", "100", "101", "102");
    assertThat(accounts.countHomeUsers("edge")).isEqualTo(3);

    admin.users().patch(ZETA, "102", new UserFields().enabled(true), null);
    assertThat(accounts.countHomeUsers("east")).isEqualTo(3);
    patch("100", new UserFields().proxies(List.of("edge")));
    admin.users().remove(ZETA, "101", null);
    assertThat(accounts.page("east", 0, 10)).extracting(StoredAccount::name).containsExactly("102");
    assertThat(accounts.page("edge", 0, 10))
        .extracting(StoredAccount::name)
        .containsExactly("alice", "100", "102");
  }

  @Test
  void aliasThatIsAnothersIsWarnedOf() {
    admin.realms().patch(ACME, new RealmFields(List.of("sip.acme.example"), null, null), null);
    admin.numbers().add(ZETA, "100", List.of("+15550100..+15550199"));
    List<String> harmless =
        List.of(
            "sip:sales@acme.example",
            "sip:101@acme.example",
            "tel:+15550200",
            "sip:100@carrier.example");
    assertThat(admin.users().create(ACME, "101", password().aliases(harmless)).warnings())
        .isEmpty();

    Map<String, String> reasons =
        Map.of(
            "sip:100@SIP.acme.example", "is the own address of 100@" + ACME,
            "tel:+1-555-0150", "is a number of 100@" + ZETA,
            "sip:+15550151@acme.example", "is a number of 100@" + ZETA,
            "sip:alice@example.com", "lies in the realm " + REALM);
    reasons.forEach(
        (alias, reason) ->
            assertThat(admin.users().addAlias(ACME, "101", alias).warnings())
                .singleElement()
                .asString()
                .contains(alias, reason));

    admin.users().create(ACME, "sales", password());
    List<String> found = new ArrayList<>();
    admin.users().forEachAliasWarning(ZETA, found::add);
    assertThat(found).isEmpty();
    admin.users().forEachAliasWarning(null, found::add);
    assertThat(found)
        .hasSize(5)
        .anyMatch(warning -> warning.contains("own address of sales@" + ACME));
  }
}
