package dev.proxychain.server.internal.api;

import static dev.proxychain.server.testing.ApiClient.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.testing.ApiClient.Answer;
import dev.proxychain.server.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserApiTest extends ApiFixture {
  @Test
  void putAddsReplacesAndCanBeRepeated() {
    String realm = newRealm();
    String user = usersOf(realm) + "/100";
    String body =
        "{'password': 'correct horse', 'enabled': false, 'aliases': ['tel:+15550102'], 'callerId': '+15550101'}";
    Answer first =
        operator
            .put(user, body)
            .is(201)
            .has(
                "{'name': '100', 'enabled': false, 'schemes': ['pc', 'digest'], 'callerId': '+15550101'}");
    long head = server.home().changes().head();

    Answer again = operator.put(user, body).is(200);
    Answer sentBack = operator.put(user, operator.get(user).body()).is(200);

    assertThat(List.of(again, sentBack))
        .allMatch(
            same ->
                same.body().equals(first.body())
                    && same.header("ETag").equals(first.header("ETag")));
    assertThat(server.home().changes().head()).isEqualTo(head);
    operator.put(user, "{}").is(200).has("{'enabled': true, 'aliases': [], 'callerId': null}");
    assertThat(secretsOf(realm, "100"))
        .isEqualTo(Secrets.fromPassword("100", realm, "correct horse"));
    Answer log = operator.get("/v1/audit?realm=" + realm);
    assertThat(log.each("action")).containsExactly("realm add", "user add", "user set");
    assertThat(log.each("actor")).containsOnly("token:billing");
    assertThat(log.body() + first.body()).doesNotContain("horse");
    operator.delete(user).is(204);
    operator.get(user).blames(404, "name");
    operator.patch(user, "{}").blames(404, "name");
  }

  @Test
  void generatedKeyIsShownOnceAndOnlyPatchReplacesIt() {
    String realm = newRealm();
    String user = usersOf(realm) + "/100";
    Answer made = operator.put(user, "{'generateKey': true}").is(201).has("{'schemes': ['pc']}");
    assertThat(made.header("Cache-Control")).isEqualTo("no-store");

    assertThat(operator.put(user, "{'generateKey': true}").is(200).json().keySet())
        .contains("warnings")
        .doesNotContain("key");
    assertThat(secretsOf(realm, "100").key().toHex()).isEqualTo(made.text("key"));
    for (String path : List.of(user, usersOf(realm), "/v1/audit")) {
      assertThat(operator.get(path).is(200).body()).doesNotContain(made.text("key"));
    }
    String next = operator.patch(user, "{'generateKey': true}").text("key");
    assertThat(secretsOf(realm, "100").key().toHex())
        .isEqualTo(next)
        .isNotEqualTo(made.text("key"));
  }

  @Test
  void trunkLosesItsSecretOnlyWhenThatIsAskedFor() {
    String user = newUser(newRealm());
    operator
        .patch(user, "{'sources': ['192.0.2.10']}")
        .has("{'schemes': ['pc', 'digest'], 'contact': null}");
    operator.patch(user, "{'password': null}").blames(400, "password");
    operator
        .patch(user, "{'noSecret': true}")
        .has("{'schemes': [], 'contact': 'sip:192.0.2.10:5060'}");
    operator.put(user, operator.get(user).body()).is(200).has("{'schemes': []}");
    operator
        .put(usersOf(newRealm()) + "/100", "{'sources': ['192.0.2.10']}")
        .blames(409, "sources");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a@b.example",
        "+15550100",
        "a/b",
        "/",
        "100%",
        "%41",
        "a b",
        "a;b=c",
        "a?b#c",
        "a\\b",
        "..",
        ".",
        "Zoë",
        "名前",
        "😀",
        "x'); --"
      })
  void anyNameWorks(String name) {
    String realm = newRealm();
    String user = usersOf(realm) + "/" + encode(name);
    assertThat(operator.put(user, "{'password': 'é'}").is(201).text("name")).isEqualTo(name);
    assertThat(secretsOf(realm, name)).isEqualTo(Secrets.fromPassword(name, realm, "é"));
    assertThat(operator.get(usersOf(realm) + "?search=" + encode(name)).each("name"))
        .containsExactly(name);
    assertThat(operator.get(user + "/numbers").each("first")).isEmpty();
    operator.delete(user).is(204);
  }

  @Test
  void plusAndAtNeedNoEscapeAndBadUtf8IsNoName() {
    String users = usersOf(newRealm());
    operator.put(users + "/+1@x;y", "{'password': 'x'}").has("{'name': '+1@x;y'}");
    for (String name :
        List.of("%FF", "%ED%A0%80", "a%00", "a%0Ab", "a%1Fb", "%20a", "x".repeat(255))) {
      operator.put(users + "/" + name, "{'password': 'x'}").is(400);
    }
    assertThat(operator.get(users).each("name")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      password    | {}
      password    | {'password': ''}
      password    | {'password': 7}
      password    | {'password': 'a\\u0000'}
          body        | {'password': 'a\\ud800'}
      password    | {'password': 'hunter2', 'password': 'b'}
      password    | {'password': 'hunter2', 'generateKey': true}
      pasword     | {'pasword': 'hunter2'}
      enabled     | {'password': 'hunter2', 'enabled': 'false'}
      schemes     | {'password': 'hunter2', 'schemes': ['basic']}
      schemes     | {'password': 'hunter2', 'schemes': []}
      schemes     | {'generateKey': true, 'schemes': ['digest']}
      aliases     | {'password': 'hunter2', 'aliases': ['sales']}
      aliases     | {'password': 'hunter2', 'aliases': [null]}
      proxies     | {'password': 'hunter2', 'proxies': ['a b']}
      sources     | {'password': 'hunter2', 'sources': ['pbx.example']}
      sources     | {'sources': []}
      callerId    | {'password': 'hunter2', 'callerId': '555'}
      contact     | {'sources': ['192.0.2.0/24']}
      name        | {'password': 'hunter2', 'name': '101'}
      realm       | {'password': 'hunter2', 'realm': 'other.example'}
      body        | {'password': 'hunter2'
      body        | {'password': 'hunter2'} {}
      body        | {password: hunter2}
      body        | {'aliases': [[[[[['hunter2']]]]]]}
      body        | ['hunter2']
      body        | ``
      """)
  void badBodyIsBlamedOnItsFieldAndNeverQuoted(String field, String body) {
    String user = usersOf(TestServer.REALM) + "/100";
    assertThat(operator.put(user, body).blames(400, field).body()).doesNotContain("hunter2");
    operator.get(user).is(404);
  }

  @Test
  void preconditionsGuardEveryChange() {
    String user = newUser(newRealm());
    String stale = operator.get(user).header("ETag");
    String current =
        operator
            .patch(user, "{'enabled': false}", "If-Match", "'0', ".replace('\'', '"') + stale)
            .is(200)
            .header("ETag");

    operator.patch(user, "{'enabled': true}", "If-Match", stale).blames(412, "If-Match");
    operator.put(user, "{}", "If-Match", stale).blames(412, "If-Match");
    operator.delete(user, "If-Match", stale).blames(412, "If-Match");
    operator.put(user, "{}", "If-Match", "W/" + current).blames(412, "If-Match");
    operator.put(user, "{}", "If-Match", current.replace("\"", "")).blames(400, "If-Match");
    operator.put(user, "{}", "If-None-Match", "*").blames(412, "If-None-Match");
    operator.put(user + "/numbers/+15550100", "", "If-Match", current).blames(400, "If-Match");
    assertThat(operator.get(user).header("ETag")).isEqualTo(current);

    operator.delete(user, "If-Match", current).is(204);
    operator.put(user, "{'password': 'x'}", "If-Match", "*").blames(412, "If-Match");
    operator.put(user, "{'password': 'x'}", "If-None-Match", "*").is(201);
  }

  private List<Integer> atOnce(
      String method, String path, Stream<String> bodies, String... headers) {
    List<CompletableFuture<Answer>> started =
        bodies.map(body -> operator.start(method, path, body, headers)).toList();
    return started.stream().map(answer -> answer.join().status()).toList();
  }

  @Test
  void concurrentEditsLoseNothing() {
    String realm = newRealm();
    String user = usersOf(realm) + "/100";
    assertThat(atOnce("PUT", user, Stream.generate(() -> "{'password': 'x'}").limit(8)))
        .containsOnlyOnce(201)
        .containsOnly(200, 201);

    Stream<String> edits =
        Stream.of(
            "{'password': 'new'}",
            "{'enabled': false}",
            "{'aliases': ['tel:+1']}",
            "{'callerId': '+2'}",
            "{'sources': ['10.0.0.0/8']}");
    assertThat(atOnce("PATCH", user, edits)).containsOnly(200);
    Answer merged =
        operator
            .get(user)
            .has(
                "{'enabled': false, 'aliases': ['tel:+1'], 'callerId': '+2', 'sources': ['10.0.0.0/8']}");
    assertThat(secretsOf(realm, "100")).isEqualTo(Secrets.fromPassword("100", realm, "new"));

    Stream<String> rivals = IntStream.range(0, 8).mapToObj(n -> "{'callerId': '+3" + n + "'}");
    assertThat(atOnce("PATCH", user, rivals, "If-Match", merged.header("ETag")))
        .containsOnlyOnce(200)
        .containsOnly(200, 412);
  }

  private List<List<String>> pagesOf(String query) {
    List<List<String>> pages = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      Answer page = operator.get(query + "&cursor=" + cursor);
      assertThat(page.body().length()).isLessThan(Pages.MAX_CHARACTERS + 2000);
      pages.add(page.each("name"));
      cursor = page.text("next");
    }
    return pages;
  }

  @Test
  void listsArePagedAndSearchedLiterally() {
    String users = usersOf(newRealm());
    Stream.of("a1", "b_", "a2", "b%", "a3")
        .forEach(name -> operator.put(users + "/" + encode(name), "{'password': 'x'}").is(201));

    assertThat(pagesOf(users + "?limit=2"))
        .containsExactly(List.of("a1", "b_"), List.of("a2", "b%"), List.of("a3"));
    assertThat(pagesOf(users + "?limit=2&search=a"))
        .containsExactly(List.of("a1", "a2"), List.of("a3"));
    assertThat(pagesOf(users + "?search=_")).containsExactly(List.of("b_"));
    for (String query :
        List.of("limit=0", "limit=1001", "limit=1&limit=2", "cursor=x", "search=%00", "page=2")) {
      operator.get(users + "?" + query).blames(400, query.substring(0, query.indexOf('=')));
    }
    operator.get(users + "?search=%FF").blames(400, "query");
    operator.get(usersOf("none.example")).blames(404, "realm");
  }

  @Test
  void pageOfLargeAccountsIsShorterAndLosesNone() {
    String realm = newRealm();
    List<String> aliases =
        IntStream.range(0, 100).mapToObj(n -> "sip:" + "a".repeat(240) + n + "@x").toList();
    List<String> names = IntStream.range(0, 14).mapToObj(n -> "u" + n).toList();
    names.forEach(
        name ->
            server
                .admin()
                .users()
                .create(realm, name, new UserFields().password("x").aliases(aliases)));

    List<List<String>> pages = pagesOf(usersOf(realm) + "?limit=1000");

    assertThat(pages).hasSize(2);
    assertThat(pages.stream().flatMap(List::stream)).containsExactlyElementsOf(names);
  }

  @Test
  void numberHasOneOwner() {
    String numbers = newUser(newRealm()) + "/numbers";
    String rival = newUser(newRealm()) + "/numbers";
    operator.put(numbers + "/+15550010000..+15550010499", "").has("{'added': 500}");
    operator
        .send("POST", numbers, "{'numbers': ['+15550010499', '+15550100']}")
        .has("{'added': 1}");

    operator
        .send("POST", rival, "{'numbers': ['+15550200', '+15550010007']}")
        .blames(409, "numbers");
    assertThat(operator.get(rival).each("first")).isEmpty();
    operator.delete(rival + "/+15550100").blames(404, "numbers");
    operator.put(rival + "/555", "").blames(400, "numbers");
    operator.send("POST", rival, "{}").blames(400, "numbers");

    operator.delete(numbers + "/+15550010007").has("{'removed': 1}");
    operator.put(rival + "/+15550010007", "").has("{'added': 1}");
    assertThat(operator.get(numbers).each("last"))
        .containsExactly("+15550100", "+15550010006", "+15550010499");
    assertThat(operator.get(numbers + "?search=%2B15550010123").each("first"))
        .containsExactly("+15550010008");
  }
}
