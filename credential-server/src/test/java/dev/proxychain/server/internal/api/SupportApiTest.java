package dev.proxychain.server.internal.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.server.internal.proxy.Restriction;
import dev.proxychain.server.testing.ApiClient;
import dev.proxychain.server.testing.ApiClient.Answer;
import dev.proxychain.server.testing.ScriptedSupportDesk;
import dev.proxychain.testing.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The routes that ask proxies, through real credential clients. */
class SupportApiTest extends ApiFixture {
  private String realm;
  private String user;
  private ScriptedSupportDesk east;
  private ScriptedSupportDesk west;

  private ScriptedSupportDesk connect(String id, String serves) throws Exception {
    Path bundle = folder.resolve(id + "-" + realm);
    server
        .admin()
        .proxies()
        .add(id, new Restriction(false, List.of(serves)), Duration.ofDays(90), bundle);
    return new ScriptedSupportDesk(bundle, serving, AccountIds.of("100", realm));
  }

  @BeforeEach
  void connectProxies() throws Exception {
    realm = newRealm();
    user = newUser(realm);
    east = connect("east", realm);
    west = connect("west", realm);
  }

  @AfterEach
  void revokeProxies() {
    east.close();
    west.close();
    server.home().proxies().list().stream()
        .filter(proxy -> !proxy.revoked())
        .forEach(proxy -> server.admin().proxies().revoke(proxy.name()));
  }

  private List<String> audited(String action) {
    return operator
        .get("/v1/audit?realm=" + realm + "&search=" + ApiClient.encode(action))
        .each("subject");
  }

  @Test
  void callsAreListedAndEndedOneOrAll() {
    east.calls.addAll(
        List.of(
            ScriptedSupportDesk.call("a/b@c", true, 3000),
            ScriptedSupportDesk.call("3", true, 5000)));
    west.calls.add(ScriptedSupportDesk.call("1", false, 1000));

    Answer listed = operator.get(user + "/calls").has("{'complete': true, 'unanswered': []}");
    assertThat(listed.each("callId")).containsExactly("1", "a/b@c", "3");
    assertThat(listed.each("proxy")).containsExactly("west", "east", "east");
    assertThat(listed.each("answered")).startsWith("1970-01-01T00:00:02Z");

    operator.delete(user + "/calls?callId=").blames(400, "callId");
    operator.delete(user + "/calls?callId=a%0Ab").blames(400, "callId");
    operator.delete(usersOf(realm) + "/nobody/calls").blames(404, "name");
    assertThat(operator.delete(user + "/calls?callId=a%2Fb@c").each("callId"))
        .containsExactly("a/b@c");
    assertThat(operator.delete(user + "/calls").each("callId")).containsExactly("1", "3");
    assertThat(east.calls).isEmpty();
    assertThat(audited("calls end")).containsExactly("100@" + realm + " a/b@c", "100@" + realm);
  }

  @Test
  void realmTokenSeesNeitherProxiesNorTheFarSide() {
    ApiClient tenant = newToken(realm, true);
    east.calls.add(ScriptedSupportDesk.call("out", true, 1000));
    assertThat(tenant.get(user + "/calls").body())
        .contains("192.0.2.7")
        .doesNotContain("198.51.100.1", "east");

    east.calls.set(0, ScriptedSupportDesk.call("in", false, 1000));
    assertThat(tenant.get(user + "/calls").body())
        .contains("198.51.100.1")
        .doesNotContain("192.0.2.7");
    tenant
        .get("/v1/token")
        .has("{'realm': '%1$s', 'readOnly': true, 'defaultRealm': '%1$s'}".formatted(realm));
    operator
        .get("/v1/token")
        .has(
            "{'name': 'billing', 'realm': null, 'readOnly': false, 'defaultRealm': 'example.com'}");
  }

  @Test
  void proxyOfAnotherRealmIsNotAsked() throws Exception {
    try (ScriptedSupportDesk stranger = connect("stranger", newRealm())) {
      stranger.calls.add(ScriptedSupportDesk.call("invented", true, 1000));

      operator.delete(user + "/calls").has("{'items': [], 'complete': true}");

      assertThat(stranger.calls).hasSize(1);
    }
  }

  @Test
  void refusalsOfAllProxiesComeNewestFirst() {
    east.refusals.add(
        new RefusalReport(
            1000,
            "wrong_password",
            "It is wrong.",
            403,
            "REGISTER",
            "sip:x",
            "udp://192.0.2.7:5060",
            3));
    west.refusals.add(
        new RefusalReport(
            2000, "disabled", "It is off.", 403, "INVITE", "<b>", "udp://192.0.2.7:5060", 1));

    assertThat(operator.get(user + "/refusals").has("{'complete': true}").each("reason"))
        .containsExactly("disabled", "wrong_password");
  }

  @Test
  void oneDeviceIsDroppedAndTheOthersKeepTheirEpoch() {
    east.contacts.addAll(List.of("sip:100@192.0.2.7;ob", "sip:100@192.0.2.8"));
    String version = operator.get(user).header("ETag");

    operator.delete(user + "/registrations?contact=").blames(400, "contact");
    operator
        .delete(user + "/registrations?contact=" + ApiClient.encode("sip:100@192.0.2.7;ob"))
        .has("{'dropped': 1, 'complete': true}");

    assertThat(east.contacts).containsExactly("sip:100@192.0.2.8");
    assertThat(operator.get(user).header("ETag")).isEqualTo(version);
    assertThat(audited("device drop")).containsExactly("100@" + realm + " sip:100@192.0.2.7;ob");
  }

  @Test
  void traceIsStartedReadAndStopped() {
    String trace = user + "/trace";
    operator.get(trace).has("{'active': false, 'until': null, 'items': []}");
    operator.put(trace, "{'seconds': 1801}").blames(400, "seconds");
    operator.put(trace, "{'seconds': 600}").has("{'active': true, 'complete': true}");
    east.messages =
        List.of(
            new TraceReport.Message(
                2000, false, "udp://192.0.2.7:5060", "1", "SIP/2.0 403 Forbidden"));
    west.messages =
        List.of(
            new TraceReport.Message(
                1000, true, "udp://192.0.2.7:5060", "1", "INVITE sip:x SIP/2.0"));

    assertThat(operator.get(trace).each("direction")).containsExactly("received", "sent");
    assertThat(operator.delete(trace).has("{'active': false}").each("text")).hasSize(2);
    assertThat(audited("trace")).containsExactly("100@" + realm + " 600 s", "100@" + realm);

    east.full = true;
    operator.put(trace, "{}").has("{'active': true, 'unanswered': ['east']}");
    west.full = true;
    operator.put(trace, "{}").is(409);
  }

  @Test
  void answerThatFailsOrIsTooLongCostsNoConnection() {
    east.messages =
        List.of(new TraceReport.Message(1000, true, "", "", "x".repeat(Wire.MAX_FRAME_LENGTH)));
    west.messages = null;
    east.calls.add(ScriptedSupportDesk.call("1", true, 1000));

    operator.get(user + "/trace").has("{'complete': false, 'unanswered': ['east', 'west']}");

    assertThat(operator.get(user + "/calls").has("{'complete': true}").each("callId"))
        .containsExactly("1");
  }

  @Test
  void overviewHasEveryProxyAndCertificate() throws Exception {
    server.admin().proxies().add("away", Restriction.NONE, Duration.ofDays(1));
    serving.watchAdminCertificate(() -> Optional.of(Instant.EPOCH.plusSeconds(1)));
    east.calls.add(ScriptedSupportDesk.call("1", true, 1000));
    String name = "localhost:" + serving.address().getPort();
    try (var library =
        CredentialClient.builder()
            .bundle(server.addProxy("library"))
            .server("127.0.0.1", serving.address().getPort())
            .start()) {
      library.awaitReady(Program.PATIENCE);

      Answer overview = operator.get("/v1/overview").has("{'complete': true}");

      assertThat(rows(overview, "servers", "name", "self", "state"))
          .containsExactly(name + " true ready");
      assertThat(rows(overview, "proxies", "id", "state", "server", "calls"))
          .containsExactly(
              "away absent null null",
              "east ready " + name + " 1",
              "library connected " + name + " null",
              "west ready " + name + " 0");
      assertThat(overview.body())
          .contains("[{\"time\":\"1970-01-01T00:01:00Z\",\"calls\":4,\"refusals\":2}]");
      assertThat(rows(overview, "certificates", "kind", "holder", "soon"))
          .startsWith(
              "admin " + name + " true", "proxy east true", "proxy west true", "bundle away true")
          .contains("server " + name + " false", "bundle east false")
          .endsWith("ca example.com false");
    }
  }

  private static List<String> rows(Answer answer, String list, String... members) {
    return answer.json().getAsJsonArray(list).asList().stream()
        .map(
            row ->
                Stream.of(members)
                    .map(name -> row.getAsJsonObject().get(name).toString().replace("\"", ""))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void searchKeepsToTheTokensRealm() {
    newUser(newRealm());
    operator.put(user + "/numbers/+15550100..+15550199", "").is(200);

    assertThat(operator.get("/v1/search?q=10&limit=1").has("{'more': true}").each("name"))
        .containsExactly("100");
    newToken(realm, true)
        .get("/v1/search?q=10")
        .has(
            "{'items': [{'realm': '%s', 'name': '100', 'enabled': true, 'number': null}], 'more': false}"
                .formatted(realm));
    assertThat(operator.get("/v1/search?q=%2B15550150").each("number"))
        .containsExactly("+15550100..+15550199");
    operator.get("/v1/search").blames(400, "q");
    operator.get("/v1/search?q=100%1F" + realm).blames(400, "q");
    operator.get("/v1/search?q=1&limit=101").blames(400, "limit");
  }
}
