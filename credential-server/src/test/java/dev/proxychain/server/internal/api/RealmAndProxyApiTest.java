package dev.proxychain.server.internal.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.wire.Answer.Registrations;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.server.testing.ApiClient;
import dev.proxychain.server.testing.ApiClient.Answer;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RealmAndProxyApiTest extends ApiFixture {
  @Test
  void realmIsAddedChangedAndRemoved() {
    String realm = "/v1/realms/acme.example";
    operator.put(realm, "{}", "If-Match", "*").blames(412, "If-Match");
    Answer added =
        operator
            .put(realm, "{'domains': ['SIP.acme.example'], 'country': 'us'}", "If-None-Match", "*")
            .is(201)
            .has(
                "{'name': 'acme.example', 'default': false, 'domains': ['sip.acme.example'], 'country': 'US'}");
    String stale = added.header("ETag");
    assertThat(operator.put(realm, added.body(), "If-Match", stale).is(200).header("ETag"))
        .isEqualTo(stale);
    operator
        .patch(realm, "{'country': null, 'callers': ['*']}")
        .has("{'domains': ['sip.acme.example'], 'country': null, 'callers': ['*']}");
    assertThat(operator.get("/v1/realms?search=SIP.acme").each("name"))
        .containsExactly("acme.example");

    operator.put(realm, "{}", "If-Match", stale).blames(412, "If-Match");
    operator.patch(realm, "{}", "If-Match", stale).blames(412, "If-Match");
    operator.delete(realm, "If-Match", stale).blames(412, "If-Match");
    operator.patch(realm, "{'country': 'XX'}").blames(400, "country");
    operator.put("/v1/realms/a%20b", "{}").blames(400, "realm");
    operator.put("/v1/realms/sip.acme.example", "{}").blames(409, "realm");
    operator.delete("/v1/realms/" + TestServer.REALM).blames(409, "realm");

    newUser("acme.example");
    operator.delete(realm).blames(409, "withUsers");
    operator.delete(realm + "?withUsers=yes").blames(400, "withUsers");
    operator.delete(realm + "?withUsers=true").is(204);
    operator.get(realm).blames(404, "realm");
  }

  private WireProxy connect(Answer withBundle) throws Exception {
    Path file =
        Files.writeString(
            Files.createTempFile(folder, "", ".bundle"), withBundle.is(201).text("bundle"));
    return WireProxy.ready(serving.address(), file);
  }

  @Test
  void bundleIsShownOnceAndWorksUntilItsProxyIsRevoked() throws Exception {
    String realm = newRealm();
    String path = "/v1/proxies/edge";
    Answer added = operator.put(path + "?days=7", "{}");
    assertThat(Instant.parse(added.text("expires")))
        .isBefore(Instant.now().plus(Duration.ofDays(8)));
    connect(added).close();
    assertThat(operator.put(path, "{}").is(200).text("bundle")).isNull();
    assertThat(operator.get("/v1/proxies?search=edg").body())
        .contains("edge")
        .doesNotContain("BUNDLE");

    operator.patch(path, "{'realms': ['" + realm + "']}", "If-Match", added.header("ETag")).is(200);
    operator
        .patch(path, "{'realms': []}", "If-Match", added.header("ETag"))
        .blames(412, "If-Match");
    operator
        .patch(path, "{'restricted': true}")
        .has("{'restricted': true, 'realms': ['" + realm + "']}");
    operator.patch(path, "{'realms': ['none.example']}").blames(400, "realms");
    operator.patch(path, "{'revoked': true}").blames(400, "revoked");
    operator.put(path + "?days=0", "{}").blames(400, "days");
    operator.put("/v1/proxies/-", "{}").blames(400, "proxy");

    try (WireProxy renewed = connect(operator.send("POST", path + "/bundles", ""))) {
      operator.delete(path).is(204);
      renewed.assertRefused(ToProxy.Reason.REVOKED);
    }
    operator.get(path).has("{'revoked': true}");
    operator.send("POST", path + "/bundles", "").blames(409, "proxy");
  }

  private static ToProxy.Inquiry answer(WireProxy proxy, int count) throws IOException {
    ToProxy message = proxy.next(ToProxy.class);
    while (!(message instanceof ToProxy.Inquiry)) {
      message = proxy.next(ToProxy.class);
    }
    var inquiry = (ToProxy.Inquiry) message;
    var phone = new Registration("sip:100@x", "sip:100@192.0.2.7", "udp://192.0.2.7:5060", 1000);
    proxy.send(
        new ToServer.Report(inquiry.id(), new Registrations(Collections.nCopies(count, phone))));
    return inquiry;
  }

  private static Answer ask(
      ApiClient client, String method, String user, WireProxy proxy, int count) throws IOException {
    CompletableFuture<Answer> reply = client.start(method, user + "/registrations", "");
    assertThat(((Question.Registrations) answer(proxy, count).question()).end())
        .isEqualTo(method.equals("DELETE"));
    return reply.join().is(200);
  }

  @Test
  void registrationsNameTheProxiesThatDidNotAnswer() throws Exception {
    String realm = newRealm();
    String user = newUser(realm);
    String serves = "{'realms': ['" + realm + "']}";
    operator.put("/v1/proxies/elsewhere", "{'realms': ['" + newRealm() + "']}").is(201);
    operator.put("/v1/proxies/away", serves).is(201);
    try (WireProxy east = connect(operator.put("/v1/proxies/east", serves))) {
      Answer partial =
          ask(operator, "GET", user, east, 1).has("{'complete': false, 'unanswered': ['away']}");
      assertThat(partial.each("contact")).containsExactly("sip:100@192.0.2.7");
      assertThat(partial.each("proxy")).containsExactly("east");
      assertThat(ask(newToken(realm, true), "GET", user, east, 1).has("{'complete': false}").body())
          .contains("192.0.2.7")
          .doesNotContain("east", "away");

      operator.delete("/v1/proxies/away").is(204);
      ask(operator, "GET", user, east, 0).has("{'items': [], 'complete': true, 'unanswered': []}");
      ask(operator, "GET", user, east, SupportDesk.MAX_ITEMS)
          .has("{'complete': false, 'unanswered': ['east']}");

      long before = server.admin().users().get(realm, "100").version();
      ask(operator, "DELETE", user, east, 1).has("{'complete': true}");
      assertThat(Revisions.epochOf(server.admin().users().get(realm, "100").version()))
          .isNotEqualTo(Revisions.epochOf(before));
    }
    assertThat(operator.get("/v1/audit?search=unregister").each("subject"))
        .containsExactly("100@" + realm);
    operator.get(usersOf(realm) + "/nobody/registrations").blames(404, "name");
  }

  @Test
  void auditLogIsFilteredByTime() {
    assertThat(operator.get("/v1/audit?since=2000-01-01T00:00:00Z&limit=2").each("action"))
        .containsExactly("init", "token add");
    assertThat(operator.get("/v1/audit?since=3000-01-01T00:00:00Z").each("action")).isEmpty();
    operator.get("/v1/audit?since=yesterday").blames(400, "since");
  }
}
