package dev.proxychain.server.internal.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.server.internal.cluster.ServerRecord;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.serve.Survey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The health of every server and proxy, and when their certificates expire. */
final class OverviewResource {
  private record Expiry(String kind, String holder, @Nullable String use, Instant at) {}

  private final Home home;
  private final CredentialServer server;

  OverviewResource(Home home, CredentialServer server) {
    this.home = home;
    this.server = server;
  }

  List<Route> routes() {
    return List.of(Route.deferred("GET", "/v1/overview", call -> get()));
  }

  private CompletableFuture<Reply> get() {
    List<ServerRecord> servers = server.servers();
    List<ProxyRecord> enrolled =
        home.proxies().list().stream().filter(proxy -> !proxy.revoked()).toList();
    return server
        .ask(new Question.Status())
        .thenApplyAsync(survey -> reply(servers, enrolled, survey));
  }

  private Reply reply(List<ServerRecord> servers, List<ProxyRecord> enrolled, Survey survey) {
    ServerRecord self = servers.get(0);
    Instant now = self.seen();
    var json = new JsonObject();
    json.addProperty("time", now.toString());
    json.add(
        "servers",
        Json.objects(
            servers.stream().sorted(Comparator.comparing(ServerRecord::name)).toList(),
            one -> jsonOf(one, self)));
    json.add("proxies", proxies(enrolled, survey));
    json.add(
        "certificates",
        Json.objects(expiries(servers, enrolled, survey), expiry -> jsonOf(expiry, now)));
    json.addProperty("complete", survey.complete());
    return Reply.ok(json);
  }

  private static JsonObject jsonOf(ServerRecord server, ServerRecord self) {
    boolean running = server.isRunning(self.seen());
    String alive = server.problem().isEmpty() ? "ready" : "unready";
    String gone = server.stopped() ? "stopped" : "silent";
    var json = new JsonObject();
    json.addProperty("name", server.name());
    json.addProperty("self", server.id() == self.id());
    json.addProperty("state", running ? alive : gone);
    json.addProperty("problem", running ? Json.orNull(server.problem()) : null);
    json.addProperty("started", server.started().toString());
    json.addProperty("seen", server.seen().toString());
    json.addProperty("proxies", running ? server.proxies() : 0);
    return json;
  }

  private static JsonArray proxies(List<ProxyRecord> enrolled, Survey survey) {
    Map<String, List<Survey.Response>> connected =
        survey.responses().stream().collect(Collectors.groupingBy(Survey.Response::proxy));
    var array = new JsonArray();
    for (ProxyRecord proxy : enrolled) {
      List<Survey.Response> processes = connected.getOrDefault(proxy.name(), List.of());
      if (processes.isEmpty()) {
        array.add(withoutStatus(proxy.name(), "absent", null));
      }
      processes.forEach(process -> array.add(jsonOf(process)));
    }
    return array;
  }

  private static JsonObject withoutStatus(String id, String state, @Nullable String server) {
    var json = new JsonObject();
    json.addProperty("id", id);
    json.addProperty("state", state);
    json.addProperty("server", server);
    Stream.of("started", "registrations", "calls")
        .forEach(name -> json.add(name, JsonNull.INSTANCE));
    Stream.of("listeners", "problems", "minutes").forEach(name -> json.add(name, new JsonArray()));
    return json;
  }

  private static JsonObject jsonOf(Survey.Response process) {
    JsonObject json = withoutStatus(process.proxy(), "connected", process.server());
    if (process.answer() instanceof Answer.Status answer) {
      ProxyStatus status = answer.status();
      json.addProperty("state", Syntax.lowerCase(status.state().name()));
      json.addProperty("started", Json.time(status.startedMillis()));
      json.addProperty("registrations", status.bindings());
      json.addProperty("calls", status.calls() < 0 ? null : status.calls());
      json.add("listeners", Json.texts(status.listeners()));
      json.add("problems", Json.texts(status.problems()));
      json.add("minutes", Json.objects(status.minutes(), OverviewResource::jsonOf));
    }
    return json;
  }

  private static JsonObject jsonOf(ProxyStatus.Minute minute) {
    var json = new JsonObject();
    json.addProperty(
        "time", Instant.EPOCH.plus(Duration.ofMinutes(minute.epochMinute())).toString());
    json.addProperty("calls", minute.calls());
    json.addProperty("refusals", minute.refusals());
    return json;
  }

  private List<Expiry> expiries(
      List<ServerRecord> servers, List<ProxyRecord> enrolled, Survey survey) {
    List<Expiry> all = new ArrayList<>();
    all.add(new Expiry("ca", home.realm(), null, Certificates.expiry(home.authorityCertificate())));
    for (ServerRecord one : servers) {
      all.add(new Expiry("server", one.name(), null, one.expiry()));
      if (one.adminExpiry() != null) {
        all.add(new Expiry("admin", one.name(), null, one.adminExpiry()));
      }
    }
    enrolled.forEach(proxy -> all.add(new Expiry("bundle", proxy.name(), null, proxy.expiry())));
    for (Survey.Response process : survey.responses()) {
      if (process.answer() instanceof Answer.Status answer) {
        for (ProxyStatus.Certificate own : answer.status().certificates()) {
          all.add(
              new Expiry(
                  "proxy", process.proxy(), own.use(), Instant.ofEpochMilli(own.expiresMillis())));
        }
      }
    }
    return all.stream().distinct().sorted(Comparator.comparing(Expiry::at)).toList();
  }

  private static JsonObject jsonOf(Expiry expiry, Instant now) {
    var json = new JsonObject();
    json.addProperty("kind", expiry.kind());
    json.addProperty("holder", expiry.holder());
    json.addProperty("use", expiry.use());
    json.addProperty("expires", expiry.at().toString());
    json.addProperty("soon", expiry.at().isBefore(now.plus(Certificates.WARNING_PERIOD)));
    return json;
  }
}
