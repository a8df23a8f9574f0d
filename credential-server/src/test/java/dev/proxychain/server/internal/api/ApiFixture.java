package dev.proxychain.server.internal.api;

import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.http.AdminServer;
import dev.proxychain.server.internal.http.AdminSettings;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.testing.ApiClient;
import dev.proxychain.server.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One server with its API for all the tests of a class, each of which uses realms of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApiFixture {
  Path folder;
  TestServer server;
  CredentialServer serving;
  List<Route> routes;
  ApiClient operator;

  private AdminServer api;
  private int count;

  @BeforeAll
  final void serve(@TempDir Path temporary) throws IOException {
    folder = temporary;
    server = TestServer.create(folder.resolve("home"), Clock.systemUTC());
    serving = server.start();
    routes = Api.routes(server.home(), serving);
    var settings =
        new AdminSettings(HostPort.parse("127.0.0.1:0"), null, false, AdminSettings.DEFAULT_RATE);
    api = new AdminServer(settings, server.home().tokens(), routes);
    operator =
        new ApiClient(
            ApiClient.http11().build(),
            api.url(),
            server.admin().tokens().add("billing", null, false));
  }

  @AfterAll
  final void stop() {
    api.close();
    server.close();
  }

  /** Adds a realm, and returns its name. */
  final String newRealm() {
    String name = "r" + ++count + ".example";
    operator.put("/v1/realms/" + name, "{}").is(201);
    return name;
  }

  static String usersOf(String realm) {
    return "/v1/realms/" + realm + "/users";
  }

  /** Adds the account 100 to a realm, and returns its path. */
  final String newUser(String realm) {
    operator.put(usersOf(realm) + "/100", "{'password': 'first secret'}").is(201);
    return usersOf(realm) + "/100";
  }

  final ApiClient newToken(String realm, boolean readOnly) {
    return operator.withToken(server.admin().tokens().add("t" + ++count, realm, readOnly));
  }

  final Secrets secretsOf(String realm, String name) {
    String id = AccountIds.of(name, realm);
    return server.home().accounts().find(List.of(id)).get(id).user().secrets();
  }

  /** Returns a path of the route, with this realm and its account 100. */
  static String pathOf(Route route, String realm) {
    return route
        .path()
        .replace("{realm}", realm)
        .replace("{name}", "100")
        .replace("{numbers}", "+15559990")
        .replace("{proxy}", "edge");
  }
}
