package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.RealmAdmin;
import dev.proxychain.server.internal.admin.RealmFields;
import dev.proxychain.server.internal.admin.RealmView;
import dev.proxychain.server.internal.admin.Saved;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.JsonBody;
import dev.proxychain.server.internal.http.Problem;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The realms. A token that is held to one can only read it. */
final class RealmResource {
  static final String PATH = "/v1/realms/{realm}";

  private static final Set<String> MEMBERS =
      Set.of(
          "name",
          "default",
          "domains",
          "country",
          "callers",
          LimitMembers.MAX_CALLS,
          LimitMembers.CALLS_PER_MINUTE);

  private final Function<Call, Admin> admins;

  RealmResource(Function<Call, Admin> admins) {
    this.admins = admins;
  }

  List<Route> routes() {
    return List.of(
        Pages.route("/v1/realms", this::list).forRealmTokensToo(),
        Route.of("GET", PATH, this::get).forRealmTokensToo(),
        Route.of("PUT", PATH, this::put).conditional(),
        Route.of("PATCH", PATH, this::patch).conditional(),
        Route.of("DELETE", PATH, this::delete).conditional().withQuery("withUsers"));
  }

  private Reply list(Call call) {
    return Pages.reply(call, admins.apply(call).realms()::list, realm -> jsonOf(call, realm));
  }

  private Reply get(Call call) {
    RealmView realm = admins.apply(call).realms().get(call.path("realm"));
    return Reply.ok(jsonOf(call, realm)).withVersion(realm.version());
  }

  private Reply put(Call call) {
    RealmAdmin realms = admins.apply(call).realms();
    String name = call.path("realm");
    RealmFields fields = fieldsOf(call);
    if (call.preconditions().isEmpty()) {
      return reply(call, realms.put(name, fields, null));
    }
    Long version = Refusal.ifFound(() -> realms.get(name)).map(RealmView::version).orElse(null);
    call.preconditions().check(version);
    return reply(
        call, version == null ? realms.create(name, fields) : realms.put(name, fields, version));
  }

  private Reply patch(Call call) {
    RealmAdmin realms = admins.apply(call).realms();
    return reply(
        call, realms.patch(call.path("realm"), fieldsOf(call), expectedVersion(call, realms)));
  }

  private Reply delete(Call call) {
    String withUsers = call.query("withUsers").orElse("false");
    if (!withUsers.matches("true|false")) {
      throw Problem.invalid("withUsers", "Give true or false.");
    }
    RealmAdmin realms = admins.apply(call).realms();
    realms.remove(call.path("realm"), withUsers.equals("true"), expectedVersion(call, realms));
    return Reply.NO_CONTENT;
  }

  private static @Nullable Long expectedVersion(Call call, RealmAdmin realms) {
    return call.preconditions().expectedVersion(() -> realms.get(call.path("realm")).version());
  }

  private static RealmFields fieldsOf(Call call) {
    JsonBody body = call.body(MEMBERS);
    body.requireIfPresent("name", call.path("realm")::equalsIgnoreCase);
    return new RealmFields(
        body.texts("domains").orElse(null),
        body.textOrNull("country").orElse(null),
        body.texts("callers").orElse(null),
        LimitMembers.read(body));
  }

  private static Reply reply(Call call, Saved<RealmView> saved) {
    return Reply.stored(saved.created(), jsonOf(call, saved.value()))
        .withVersion(saved.value().version());
  }

  private static JsonObject jsonOf(Call call, RealmView realm) {
    RealmSettings settings = realm.settings();
    var json = new JsonObject();
    json.addProperty("name", settings.name());
    json.addProperty("default", realm.isDefault());
    json.add("domains", Json.texts(settings.domains()));
    json.addProperty("country", Json.orNull(settings.country()));
    if (call.token().realm() == null) {
      json.add("callers", Json.texts(settings.callers()));
    }
    LimitMembers.write(json, settings.limits());
    return json;
  }
}
