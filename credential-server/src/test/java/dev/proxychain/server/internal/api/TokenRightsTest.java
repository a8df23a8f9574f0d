package dev.proxychain.server.internal.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.proxy.Restriction;
import dev.proxychain.server.testing.ApiClient;
import dev.proxychain.server.testing.ApiClient.Answer;
import dev.proxychain.server.testing.TestServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenRightsTest extends ApiFixture {
  private List<Route> guarded() {
    return routes.stream().filter(route -> !route.path().equals("/v1/openapi.json")).toList();
  }

  private static Answer call(ApiClient client, Route route, String realm) {
    return client.send(
        route.method(),
        pathOf(route, realm) + (route.parameters().contains("q") ? "?q=1" : ""),
        route.method().startsWith("P") ? "{}" : "");
  }

  @Test
  void commandsPrintATokenOnceAndRevokeItAtOnce() {
    String printed =
        server.admin("", "token", "add", "portal", "--realm", "EXAMPLE.com", "--read-only").done();
    assertThat(printed).matches("pcat_[0-9a-f]{96}\\R");
    String secret = printed.strip();
    ApiClient portal = operator.withToken(secret);
    portal.get(usersOf(TestServer.REALM)).is(200);
    List<String> hashes =
        server
            .home()
            .database()
            .read(sql -> sql.list("SELECT token_hash FROM pc_tokens", row -> row.getString(1)));
    assertThat(hashes).noneMatch(hash -> hash.contains(secret.substring(5, 21)));
    assertThat(server.admin("", "token", "list").done())
        .contains("portal\texample.com\ttrue")
        .doesNotContain("pcat_");
    server.admin("", "token", "add", "portal").failed(1, "exists");
    server.admin("", "token", "add", "other", "--realm", "none.example").failed(1, "no realm");
    assertThat(server.admin("", "token", "revoke", secret).err())
        .contains("name has up to 64")
        .doesNotContain(secret);

    server.admin("", "token", "revoke", "portal").done();

    portal.get(usersOf(TestServer.REALM)).is(401);
    server.admin("", "token", "revoke", "portal").failed(1, "no token portal");
    assertThat(server.admin("", "audit").done())
        .contains("token revoke\tportal realm=example.com read-only")
        .doesNotContain("pcat_");
  }

  @Test
  void everyRouteNeedsAToken() {
    assertThat(guarded())
        .allSatisfy(
            route ->
                assertThat(
                        call(operator.withToken(null), route, TestServer.REALM)
                            .is(401)
                            .header("WWW-Authenticate"))
                    .isEqualTo("Bearer"));
  }

  @Test
  void readOnlyTokenChangesNothing() {
    String realm = newRealm();
    newUser(realm);
    server.admin().proxies().add("edge", Restriction.NONE, Duration.ofDays(1));
    ApiClient reader = newToken(null, true);
    assertThat(guarded())
        .allSatisfy(
            route -> call(reader, route, realm).is(route.method().equals("GET") ? 200 : 403));
  }

  @Test
  void tokenEndsWithItsRealm() {
    String realm = newRealm();
    ApiClient tenant = newToken(realm, false);
    operator.delete("/v1/realms/" + realm).is(204);
    operator.put("/v1/realms/" + realm, "{}").is(201);
    tenant.get(usersOf(realm)).is(401);
  }

  @Test
  void otherRealmsLookAsIfTheyDidNotExist() {
    String own = newRealm();
    String other = newRealm();
    newUser(other);
    operator.patch("/v1/realms/" + own, "{'callers': ['" + other + "']}").is(200);
    ApiClient tenant = newToken(own, false);
    long head = server.home().changes().head();

    for (Route route : guarded()) {
      if (route.path().contains("{realm}")) {
        Answer existing = call(tenant, route, other);
        assertThat(existing.status()).as("%s", route).isIn(403, 404);
        assertThat(existing.body().replace(other, "none.example"))
            .isEqualTo(call(tenant, route, "none.example").body());
      }
    }

    assertThat(server.home().changes().head()).isEqualTo(head);
    assertThat(tenant.get("/v1/realms").each("name")).containsExactly(own);
    assertThat(
            tenant.get("/v1/realms").body()
                + tenant.get("/v1/realms/" + own).body()
                + tenant.get("/v1/audit").body())
        .doesNotContain(other);
    tenant.get("/v1/audit?realm=" + other).blames(404, "realm");
  }

  @Test
  void realmTokenHasOnlyTheseRoutes() {
    String realm = newRealm();
    ApiClient tenant = newToken(realm, false);
    assertThat(
            guarded().stream()
                .filter(route -> call(tenant, route, realm).status() != 403)
                .map(
                    route ->
                        route.method() + " " + route.path().replace(UserResource.PATH, "USER")))
        .containsExactlyInAnyOrder(
            "GET /v1/realms",
            "GET /v1/realms/{realm}",
            "GET /v1/realms/{realm}/users",
            "GET /v1/audit",
            "GET USER",
            "PUT USER",
            "PATCH USER",
            "DELETE USER",
            "GET USER/numbers",
            "GET USER/registrations",
            "DELETE USER/registrations",
            "GET USER/calls",
            "DELETE USER/calls",
            "GET USER/refusals",
            "GET /v1/search",
            "GET /v1/token");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      callerId | 'callerId': '+15550100'
      proxies  | 'proxies': ['edge']
      maxCalls | 'maxCalls': 'unlimited'
      callsPerMinute | 'callsPerMinute': 1000
      aliases  | 'aliases': ['tel:+15550100']
      aliases  | 'aliases': ['sip:ceo@bank.example']
      aliases  | 'aliases': ['sip:ceo@example.com']
      aliases  | 'aliases': ['sip:+15550100@OWN']
      aliases  | 'aliases': ['sip:%2B1555@OWN']
      aliases  | 'aliases': ['sip:555-0100;x=y@OWN']
      aliases  | 'aliases': ['mailto:ceo@OWN']
      """)
  void realmTokenTakesNothingThatCountsOutside(String field, String member) {
    String realm = newRealm();
    String user = newUser(realm);
    String version = operator.get(user).header("ETag");
    ApiClient tenant = newToken(realm, false);
    String body = "{'password': 'x', " + member.replace("OWN", realm) + "}";

    tenant.patch(user, body).blames(403, field);
    tenant.put(user, body).blames(403, field);
    tenant.put(user + "1", body).blames(403, field);

    assertThat(operator.get(user).header("ETag")).isEqualTo(version);
    operator.get(user + "1").is(404);
  }

  @Test
  void realmTokenAddsNoAccountNamedLikeANumber() {
    String realm = newRealm();
    ApiClient tenant = newToken(realm, false);
    for (String name :
        List.of("+1555", "15550100", "(555) 0100", "5550100;ext=1", "5550100@x", "%2B1555010")) {
      tenant
          .put(usersOf(realm) + "/" + ApiClient.encode(name), "{'password': 'x'}")
          .blames(403, "name");
    }
    tenant.put(usersOf(realm) + "/10001", "{'password': 'x'}").is(201);
    tenant.put(usersOf(realm) + "/001565ab12cd", "{'password': 'x'}").is(201);
    operator.put(usersOf(realm) + "/+1555", "{'password': 'x'}").is(201);
    tenant.put(usersOf(realm) + "/+1555", "{'password': 'y'}").is(200);
  }

  @Test
  void realmTokenLiftsNoLimit() {
    String realm = newRealm();
    String user = newUser(realm);
    operator
        .patch("/v1/realms/" + realm, "{'maxCalls': 9}")
        .has("{'maxCalls': 9, 'callsPerMinute': null}");
    operator.patch(user, "{'maxCalls': 2, 'callsPerMinute': 'unlimited'}").is(200);
    ApiClient tenant = newToken(realm, false);

    tenant.patch("/v1/realms/" + realm, "{'maxCalls': null}").is(403);
    tenant.patch(user, "{'maxCalls': null}").blames(403, "maxCalls");
    tenant.put(user, tenant.get(user).body()).is(200);
    tenant.put(user, "{}").has("{'maxCalls': 2, 'callsPerMinute': 'unlimited'}");

    for (String bad : List.of("-1", "1.5", "1000001", "'2'", "true", "[1]")) {
      operator.patch(user, "{'maxCalls': " + bad + "}").blames(400, "maxCalls");
    }
    operator
        .patch(user, "{'maxCalls': null}")
        .has("{'maxCalls': null, 'callsPerMinute': 'unlimited'}");
  }

  @Test
  void realmTokenTakesNoAddress() {
    String realm = newRealm();
    String user = newUser(realm);
    String trunk = usersOf(realm) + "/trunk";
    ApiClient tenant = newToken(realm, false);
    tenant.put(trunk, "{'sources': ['192.0.2.10']}").blames(403, "password");
    tenant.patch(user, "{'sources': ['192.0.2.10']}").is(200);
    tenant.patch(user, "{'noSecret': true}").blames(403, "noSecret");

    operator
        .put(trunk, "{'sources': ['198.51.100.0/24'], 'contact': 'sip:198.51.100.1:5070'}")
        .is(201);
    tenant.patch(trunk, "{'sources': ['198.51.0.0/16']}").blames(403, "sources");
    tenant.patch(trunk, "{'contact': 'sip:198.51.100.1:22'}").blames(403, "contact");
    tenant.put(trunk, tenant.get(trunk).body()).is(200);
    tenant
        .put(trunk, "{'enabled': false}")
        .has(
            "{'enabled': false, 'sources': ['198.51.100.0/24'], 'contact': 'sip:198.51.100.1:5070'}");
  }

  @Test
  void realmTokenKeepsWhatTheOperatorSetAndSeesNoProxy() {
    String realm = newRealm();
    String user = newUser(realm);
    operator
        .patch(
            user,
            "{'proxies': ['secret-proxy'], 'callerId': '+15550100', 'aliases': ['tel:+15550101']}")
        .is(200);
    ApiClient tenant = newToken(realm, false);

    tenant.put(user, tenant.get(user).body()).is(200);
    tenant.patch(user, "{'aliases': []}").blames(403, "aliases");
    tenant.patch(user, "{'callerId': null}").blames(403, "callerId");
    tenant.patch(user, "{'aliases': ['sip:sales@" + realm + "', 'tel:+15550101']}").is(200);
    Answer replaced = tenant.put(user, "{'password': 'second'}").is(200);

    operator
        .get(user)
        .has(
            "{'proxies': ['secret-proxy'], 'callerId': '+15550100', 'aliases': ['tel:+15550101']}");
    Answer log = tenant.get("/v1/audit");
    assertThat(replaced.body() + tenant.get(usersOf(realm)).body() + log.body())
        .doesNotContain("secret-proxy", "billing");
    assertThat(log.each("subject"))
        .contains("100@" + realm, "100@" + realm + " sip:sales@" + realm);
    assertThat(log.each("actor"))
        .contains("operator")
        .last()
        .asString()
        .matches("token:t\\d+@" + realm);
    assertThat(tenant.get("/v1/audit?search=sales").each("action"))
        .containsExactly("user alias add");
    assertThat(tenant.get("/v1/audit?search=secret-proxy").each("action")).isEmpty();
    assertThat(operator.get("/v1/audit?search=secret-proxy").each("action"))
        .containsExactly("user set");
  }
}
