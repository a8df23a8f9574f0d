package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.Saved;
import dev.proxychain.server.internal.admin.UserAdmin;
import dev.proxychain.server.internal.admin.UserView;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A realm's accounts. */
final class UserResource {
  static final String PATH = RealmResource.PATH + "/users/{name}";

  private final Function<Call, Admin> admins;

  UserResource(Function<Call, Admin> admins) {
    this.admins = admins;
  }

  List<Route> routes() {
    return Stream.of(
            Pages.route(RealmResource.PATH + "/users", this::list),
            Route.of("GET", PATH, this::get),
            Route.of("PUT", PATH, this::put).conditional(),
            Route.of("PATCH", PATH, this::patch).conditional(),
            Route.of("DELETE", PATH, this::delete).conditional())
        .map(Route::forRealmTokensToo)
        .toList();
  }

  private UserAdmin users(Call call) {
    return admins.apply(call).users();
  }

  private Reply list(Call call) {
    return Pages.reply(
        call, page -> users(call).list(call.path("realm"), page), user -> jsonOf(call, user));
  }

  private UserView find(Call call) {
    return users(call).get(call.path("realm"), call.path("name"));
  }

  private Reply get(Call call) {
    UserView user = find(call);
    return Reply.ok(jsonOf(call, user)).withVersion(user.version());
  }

  private Reply put(Call call) {
    var body = new UserBody(call);
    return reply(
        call,
        body,
        users(call)
            .put(call.path("realm"), call.path("name"), stored -> body.fieldsFor(stored, true)));
  }

  private Reply patch(Call call) {
    var body = new UserBody(call);
    return reply(
        call,
        body,
        users(call)
            .patch(call.path("realm"), call.path("name"), stored -> body.fieldsFor(stored, false)));
  }

  private Reply delete(Call call) {
    Long version = call.preconditions().expectedVersion(() -> find(call).version());
    users(call).remove(call.path("realm"), call.path("name"), version);
    return Reply.NO_CONTENT;
  }

  private static Reply reply(Call call, UserBody body, Saved<UserView> saved) {
    JsonObject json = jsonOf(call, saved.value());
    body.generatedKey().ifPresent(key -> json.addProperty("key", key.toHex()));
    List<String> warnings = new ArrayList<>(saved.warnings());
    if (body.wantsKey() && body.generatedKey().isEmpty()) {
      warnings.add(
          "The account keeps the secret that it had. To replace that, PATCH it with generateKey.");
    }
    if (!warnings.isEmpty()) {
      json.add("warnings", Json.texts(warnings));
    }
    return Reply.stored(saved.created(), json).withVersion(saved.value().version());
  }

  private static JsonObject jsonOf(Call call, UserView user) {
    var json = new JsonObject();
    json.addProperty("realm", user.realm());
    json.addProperty("name", user.name());
    json.addProperty("enabled", user.enabled());
    json.add("schemes", Json.texts(user.schemes()));
    json.add("aliases", Json.texts(user.aliases()));
    if (call.token().realm() == null) {
      json.add("proxies", Json.texts(user.proxies()));
    }
    json.add("sources", Json.texts(user.sources()));
    json.addProperty("callerId", Json.orNull(user.callerId()));
    json.addProperty("contact", Json.orNull(user.contact()));
    LimitMembers.write(json, user.limits());
    return json;
  }
}
