package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.NumberAdmin;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** An account's numbers. All realms draw on the same ones, so only the operator gives them out. */
final class NumberResource {
  private static final String PATH = UserResource.PATH + "/numbers";

  private final Function<Call, Admin> admins;

  NumberResource(Function<Call, Admin> admins) {
    this.admins = admins;
  }

  List<Route> routes() {
    return List.of(
        Pages.route(PATH, this::list).forRealmTokensToo(),
        Route.of(
            "POST",
            PATH,
            call -> add(call, call.body(Set.of("numbers")).texts("numbers").orElse(List.of()))),
        Route.of("PUT", PATH + "/{numbers}", call -> add(call, List.of(call.path("numbers")))),
        Route.of("DELETE", PATH + "/{numbers}", this::remove));
  }

  private Reply list(Call call) {
    NumberAdmin numbers = admins.apply(call).numbers();
    return Pages.reply(
        call,
        page -> numbers.list(call.path("realm"), call.path("name"), page),
        NumberResource::jsonOf);
  }

  private Reply add(Call call, List<String> ranges) {
    return count(
        "added", admins.apply(call).numbers().add(call.path("realm"), call.path("name"), ranges));
  }

  private Reply remove(Call call) {
    List<String> ranges = List.of(call.path("numbers"));
    return count(
        "removed",
        admins.apply(call).numbers().remove(call.path("realm"), call.path("name"), ranges));
  }

  private static Reply count(String name, long count) {
    var json = new JsonObject();
    json.addProperty(name, count);
    return Reply.ok(json);
  }

  private static JsonObject jsonOf(NumberRange range) {
    var json = new JsonObject();
    json.addProperty("first", NumberRange.format(range.first()));
    json.addProperty("last", NumberRange.format(range.last()));
    return json;
  }
}
