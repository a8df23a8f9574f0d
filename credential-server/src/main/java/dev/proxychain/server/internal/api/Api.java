package dev.proxychain.server.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.serve.CredentialServer;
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
    return Stream.of(
            List.of(Route.document("/v1/openapi.json", description())),
            new RealmResource(admins).routes(),
            new UserResource(admins).routes(),
            new NumberResource(admins).routes(),
            new RegistrationResource(admins, home.proxies(), server).routes(),
            new ProxyResource(admins).routes(),
            new AuditResource(admins).routes())
        .flatMap(List::stream)
        .toList();
  }

  private static Reply description() throws IOException {
    try (InputStream in = requireNonNull(Api.class.getResourceAsStream(DESCRIPTION))) {
      return Reply.json(200, new String(in.readAllBytes(), UTF_8).strip());
    }
  }
}
