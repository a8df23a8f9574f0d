package dev.proxychain.server.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.token.AdminToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes of the HTTP API, which openapi.json describes. */
public final class Api {
  private static final String DESCRIPTION = "/dev/proxychain/server/openapi.json";

  private Api() {}

  public static List<Route> routes(Home home, CredentialServer server) throws IOException {
    Function<Call, Admin> admins =
        call -> new Admin(home, new Actor(call.token().actor(), call.token().realm()));
    Function<Call, AccountQueries> inquirers =
        call -> new AccountQueries(call, admins.apply(call), home.proxies(), server);
    return Stream.of(
            List.of(Route.document("/v1/openapi.json", description())),
            List.of(
                Route.of("GET", "/v1/token", call -> describe(call.token(), home))
                    .forRealmTokensToo()),
            new RealmResource(admins).routes(),
            new UserResource(admins).routes(),
            new NumberResource(admins).routes(),
            new RegistrationResource(inquirers).routes(),
            new CallResource(inquirers).routes(),
            new RefusalResource(inquirers).routes(),
            new TraceResource(inquirers, home.clock()).routes(),
            new SearchResource(admins).routes(),
            new OverviewResource(home, server).routes(),
            new ProxyResource(admins).routes(),
            new AuditResource(admins).routes())
        .flatMap(List::stream)
        .toList();
  }

  private static Reply describe(AdminToken token, Home home) {
    var json = new JsonObject();
    json.addProperty("name", token.name());
    json.addProperty("realm", token.realm());
    json.addProperty("readOnly", token.readOnly());
    json.addProperty("defaultRealm", requireNonNullElse(token.realm(), home.realm()));
    return Reply.ok(json);
  }

  private static Reply description() throws IOException {
    try (InputStream in = requireNonNull(Api.class.getResourceAsStream(DESCRIPTION))) {
      return Reply.json(200, new String(in.readAllBytes(), UTF_8).strip());
    }
  }
}
