package dev.proxychain.server.internal.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserAdmin;
import dev.proxychain.server.internal.admin.UserView;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.serve.Registrations;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An account's registrations, as the proxies that are connected to this server report them. */
final class RegistrationResource {
  private static final String PATH = UserResource.PATH + "/registrations";

  private final Function<Call, Admin> admins;
  private final Proxies proxies;
  private final CredentialServer server;

  RegistrationResource(Function<Call, Admin> admins, Proxies proxies, CredentialServer server) {
    this.admins = admins;
    this.proxies = proxies;
    this.server = server;
  }

  List<Route> routes() {
    return List.of(
        Route.deferred("GET", PATH, call -> ask(call, false)).forRealmTokensToo(),
        Route.deferred("DELETE", PATH, call -> ask(call, true)).forRealmTokensToo());
  }

  private CompletableFuture<Reply> ask(Call call, boolean end) {
    UserAdmin users = admins.apply(call).users();
    UserView user = users.get(call.path("realm"), call.path("name"));
    List<String> expected =
        proxies.list().stream()
            .filter(proxy -> !proxy.revoked() && proxies.scopeOf(proxy).hasRealm(user.realm()))
            .map(ProxyRecord::name)
            .toList();
    if (end) {
      // This is what reaches the proxies that are away, or at other servers.
      users.endRegistrations(user.realm(), user.name());
    }
    boolean namesProxies = call.token().realm() == null;
    return server
        .registrations(user.accountId(), end)
        .thenApply(found -> reply(found, expected, namesProxies));
  }

  private static Reply reply(Registrations found, List<String> expected, boolean namesProxies) {
    var items = new JsonArray();
    found.items().forEach(item -> items.add(jsonOf(item, namesProxies)));
    // A report that is full may have been cut short.
    Map<String, Long> counts =
        found.items().stream()
            .collect(Collectors.groupingBy(Registrations.Item::proxy, Collectors.counting()));
    List<String> silent =
        expected.stream()
            .filter(
                proxy ->
                    !found.answered().contains(proxy)
                        || counts.getOrDefault(proxy, 0L) >= Wire.MAX_REGISTRATIONS)
            .toList();
    var json = new JsonObject();
    json.add("items", items);
    json.addProperty("complete", silent.isEmpty());
    if (namesProxies) {
      json.add("unanswered", Json.texts(silent));
    }
    return Reply.ok(json);
  }

  private static JsonObject jsonOf(Registrations.Item item, boolean namesProxies) {
    Registration registration = item.registration();
    var json = new JsonObject();
    json.addProperty("contact", registration.contact());
    json.addProperty("address", registration.address());
    json.addProperty("source", registration.source());
    json.addProperty("expires", Instant.ofEpochMilli(registration.expiresAtMillis()).toString());
    if (namesProxies) {
      json.addProperty("proxy", item.proxy());
    }
    return json;
  }
}
