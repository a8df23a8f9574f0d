package dev.proxychain.server.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.testing.TestServer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccountSearchTest extends AdminFixture {
  private void add(String realm, String... names) {
    Stream.of(names).forEach(name -> admin.users().create(realm, name, password()));
  }

  private List<String> found(String heldTo, String text) {
    return new Admin(home, new Actor("test", heldTo))
        .users().search(text, 10).matches().stream()
            .map(match -> match.name() + "@" + match.realm())
            .toList();
  }

  @Test
  void findsTheStartOfANameInAnyCaseWithExactMatchesFirst() {
    add(TestServer.REALM, "1000", "100", "McDonald", "mcd", "Émile", "a%b", "100@a");

    assertThat(found(null, " 100 "))
        .containsExactly(
            "100@example.com",
            "100@" + ZETA,
            "100@" + ACME,
            "1000@example.com",
            "100@a@example.com");
    assertThat(found(null, "MCD")).containsExactly("mcd@example.com", "McDonald@example.com");
    assertThat(found(null, "éMi")).containsExactly("Émile@example.com");
    assertThat(found(null, "a%")).containsExactly("a%b@example.com");
    assertThat(found(null, "%")).isEmpty();
    assertThat(found(null, "100@zeta")).containsExactly("100@" + ZETA);
    assertThat(found(null, "100@Example.com")).containsExactly("100@example.com");
    assertThat(found(null, "100@a")).containsExactly("100@a@example.com", "100@" + ACME);
    assertThat(found(null, "10@example.com")).isEmpty();

    assertThat(found(ACME, "100")).containsExactly("100@" + ACME);
    assertThat(found(ACME, "100@example.com")).isEmpty();
    assertThat(found(ACME, "100@zeta")).isEmpty();
    assertThat(found(TestServer.REALM, "100@"))
        .containsOnly("100@example.com", "1000@example.com", "100@a@example.com");
  }

  @Test
  void findsTheStartOfANumberAlsoInsideARange() {
    admin.numbers().add(ACME, "100", List.of("+15550010000..+15550019999"));
    admin.numbers().add(ZETA, "100", List.of("+1555001", "+999999999999999"));
    admin.numbers().add(TestServer.REALM, "alice", List.of("+15550020000"));

    assertThat(found(null, "+1 (555) 001-0250")).containsExactly("100@" + ACME);
    assertThat(found(null, "155500102")).containsExactly("100@" + ACME);
    assertThat(found(null, "1555001")).containsExactly("100@" + ZETA, "100@" + ACME);
    assertThat(found(null, "9")).containsExactly("100@" + ZETA);
    assertThat(found(null, "+1555003")).isEmpty();
    assertThat(found(null, "9".repeat(16))).isEmpty();

    assertThat(found(ACME, "+1555")).containsExactly("100@" + ACME);
    assertThat(found(TestServer.REALM, "+1555")).containsExactly("alice@example.com");
    assertThat(found(ZETA, "+15550010250")).isEmpty();
  }
}
