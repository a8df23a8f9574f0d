package dev.proxychain.server.internal.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Arrival;
import dev.proxychain.Authenticator;
import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.testing.DatabaseServer;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.TextRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Imports from the tables of Kamailio and OpenSIPS, in whichever database a subclass provides. */
abstract class TableImportCases extends ImportFixture {
  private static final String KAMAILIO =
      """
      CREATE TABLE subscriber (
        id INTEGER PRIMARY KEY,
        username VARCHAR(64) DEFAULT '' NOT NULL,
        domain VARCHAR(64) DEFAULT '' NOT NULL,
        password VARCHAR(64) DEFAULT '',
        ha1 VARCHAR(128) DEFAULT '' NOT NULL,
        ha1b VARCHAR(128) DEFAULT '' NOT NULL,
        CONSTRAINT account_idx UNIQUE (username, domain))""";

  // Its CHAR columns come back padded from PostgreSQL and H2.
  private static final String OPENSIPS =
      """
      CREATE TABLE subscriber (
        id INTEGER PRIMARY KEY,
        username CHAR(64) DEFAULT '' NOT NULL,
        domain CHAR(64) DEFAULT '' NOT NULL,
        password CHAR(25) DEFAULT '' NOT NULL,
        email_address CHAR(64) DEFAULT '' NOT NULL,
        ha1 CHAR(64) DEFAULT '' NOT NULL,
        ha1_sha256 CHAR(64) DEFAULT '' NOT NULL,
        ha1_sha512t256 CHAR(64) DEFAULT '' NOT NULL,
        rpid CHAR(64) DEFAULT NULL,
        CONSTRAINT account_idx UNIQUE (username, domain))""";

  private DatabaseAddress source;

  abstract DatabaseAddress newDatabase() throws Exception;

  private void createSource(String... statements) throws Exception {
    source = newDatabase();
    execute(statements);
  }

  private void execute(String... statements) throws Exception {
    try (Connection connection = DatabaseServer.connect(source);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private Outcome importTable(String password, String... options) {
    return importWith(
        password,
        Stream.of("--from", source.url(), "--from-user", source.user(), "--from-password-stdin"),
        options);
  }

  @Test
  void aTableInUseMayChangeItsRowsButNotItsColumns() throws Exception {
    createSource(KAMAILIO, "INSERT INTO subscriber VALUES (1, 'ann', '', 'old', 'stale', '')");

    assertThat(importWhile("UPDATE subscriber SET password = 'new'"))
        .anyMatch(line -> line.contains("changed after it was checked"));
    assertThat(stored()).containsExactly(user("ann", "new"));

    assertThatThrownBy(() -> importWhile("ALTER TABLE subscriber ADD aliases VARCHAR(64)"))
        .hasMessageContaining("changed while it was read");
  }

  // The warning about the hash comes between the readings.
  private List<String> importWhile(String change) {
    List<String> lines = new ArrayList<>();
    Consumer<String> report =
        line -> {
          if (lines.isEmpty()) {
            assertThatNoException().isThrownBy(() -> execute(change));
          }
          lines.add(line);
        };
    var table = new SubscriberTable(new SourceDatabase(source), "subscriber");
    new Import(
            server.home(),
            table,
            new ImportOptions(REALM, ImportOptions.OtherRealms.REFUSE, List.of(), false, false),
            report)
        .run();
    return lines;
  }

  @Test
  void anAccountWithOnlyAnHa1AuthenticatesByBothSchemes() throws Exception {
    createSource(
        KAMAILIO,
        "INSERT INTO subscriber VALUES (1, '00123', 'example.com', NULL, '%s', '%s')"
            .formatted(ha1("MD5", "00123", "hush"), ha1("MD5", "00123@example.com", "hush")),
        "INSERT INTO subscriber VALUES (2, 'away', 'example.org', 'hush', '', '')");

    importTable(source.password()).failed(1, "(away): The domain example.org is not the realm");
    assertThat(stored()).isEmpty();
    assertThat(importTable(source.password(), "--only-realm").done()).contains("1 added");

    assertThat(stored().get(0).secrets().ha1().get(Ha1Kind.MD5_WITH_REALM))
        .isEqualTo(user("00123", "hush").secrets().ha1().get(Ha1Kind.MD5_WITH_REALM));
    int port = server.start().address().getPort();
    Path bundle = server.addProxy("east");
    try (var client = CredentialClient.builder().bundle(bundle).server("127.0.0.1", port).start()) {
      var proxy = Authenticator.builder().credentials(client).build();
      client.awaitReady(Program.PATIENCE);
      for (Scheme scheme : List.of(Scheme.PROXYCHAIN, Scheme.DIGEST)) {
        assertThat(isAdmitted(proxy, scheme, "hush")).as("%s", scheme).isTrue();
        assertThat(isAdmitted(proxy, scheme, "wrong")).as("%s", scheme).isFalse();
      }
    }
  }

  private static boolean isAdmitted(Authenticator proxy, Scheme scheme, String password) {
    ClientExchange exchange =
        ClientAuthenticator.builder("00123", REALM)
            .password(password)
            .schemes(scheme)
            .build()
            .begin("proxy");
    while (true) {
      TextRequest request = TextRequest.of("INVITE", "00123", scheme + password);
      for (Header header : exchange.credentials(request)) {
        request = request.with(header.name(), header.value());
      }
      Arrival arrival = Arrival.from(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5070));
      Verdict verdict = proxy.authenticate(request, arrival, Runnable::run).join();
      if (!(verdict instanceof Verdict.Challenge challenge)
          || exchange.onChallenge(challenge.headers()) != ChallengeOutcome.RETRY) {
        return verdict instanceof Verdict.Accepted;
      }
    }
  }

  @Test
  void wholeTableComesInOneRunAndKeepsItsPasswords() throws Exception {
    createSource(KAMAILIO);
    List<String> domains = List.of(REALM, "acme.example", "192.0.2.1");
    for (String domain : domains) {
      execute(
          "INSERT INTO subscriber VALUES (%d, '100', '%s', '', '%s', '')"
              .formatted(domains.indexOf(domain), domain, hash("MD5", "100:" + domain + ":hush")));
    }

    assertThat(importTable(source.password(), "--all-realms").done())
        .contains("3 added", "2 new realms");
    assertThat(stored())
        .extracting(user -> user.secrets().key())
        .containsExactlyInAnyOrderElementsOf(
            domains.stream().map(domain -> user(domain, "100", "hush").secrets().key()).toList());
    assertThat(stored())
        .extracting(User::realm)
        .containsExactlyInAnyOrder("", "acme.example", "192.0.2.1");
  }

  @Test
  void readsTheColumnsOfOpenSips() throws Exception {
    createSource(
        OPENSIPS,
        "INSERT INTO subscriber (id, username, password) VALUES (1, '+15550100', 'pä ss')",
        "INSERT INTO subscriber VALUES (2, 'sha', 'example.com', '', '', '', '%s', '%s', NULL)"
            .formatted(ha1("SHA-256", "sha", "hush"), ha1("SHA-512/256", "sha", "hush")));

    assertThat(importTable(source.password()).err()).contains("(sha) has neither a password nor");

    Ha1Set all = Ha1Set.fromPassword("sha", REALM, "hush");
    Ha1Set two =
        Ha1Set.EMPTY
            .with(Ha1Kind.SHA_256, all.get(Ha1Kind.SHA_256))
            .with(Ha1Kind.SHA_512_256, all.get(Ha1Kind.SHA_512_256));
    assertThat(stored())
        .containsExactly(user("+15550100", "pä ss"), User.of("sha", Secrets.fromHa1(two)));
  }

  @Test
  void saysWhyItCannotReadAndNeverShowsThePassword() throws Exception {
    createSource(KAMAILIO, "CREATE TABLE other (id INTEGER)");

    Outcome refused = importTable("mistyped");
    refused.failed(1, "Could not read subscriber at " + source.url());
    assertThat(refused.err()).doesNotContain("mistyped");
    importTable(source.password(), "--table=absent").failed(1, "Could not read absent");
    importTable(source.password(), "--table=other").failed(1, "needs the columns username");
    importTable(source.password(), "--table=a;b").failed(1, "--table takes NAME");

    String login = source.url().contains(":h2:") ? ";PASSWORD=%s;USER=%s" : "?password=%s&user=%s";
    String url = source.url() + login.formatted(source.password(), source.user());
    Outcome inUrl = importWith("", Stream.of("--from", url));
    assertThat(inUrl.done() + inUrl.err() + server.admin("", "audit").done())
        .contains("Use --from-password-stdin", "user import")
        .doesNotContain(source.password());
  }
}
