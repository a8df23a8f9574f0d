package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.server.internal.admin.AccountSearch;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.JsonBody;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The search for an account, across the realms that a token sees. */
final class SearchResource {
  private static final int DEFAULT_LIMIT = 20;

  private final Function<Call, Admin> admins;

  SearchResource(Function<Call, Admin> admins) {
    this.admins = admins;
  }

  List<Route> routes() {
    return List.of(
        Route.of("GET", "/v1/search", this::search).withQuery("q", "limit").forRealmTokensToo());
  }

  private Reply search(Call call) {
    int limit =
        call.query("limit")
            .map(text -> JsonBody.wholeNumber("limit", text, 1, AccountSearch.MAX_LIMIT))
            .orElse(DEFAULT_LIMIT);
    AccountSearch.Result result =
        admins.apply(call).users().search(call.query("q").orElse(""), limit);
    var json = new JsonObject();
    json.add("items", Json.objects(result.matches(), SearchResource::jsonOf));
    json.addProperty("more", result.more());
    return Reply.ok(json);
  }

  private static JsonObject jsonOf(AccountSearch.Match match) {
    var json = new JsonObject();
    json.addProperty("realm", match.realm());
    json.addProperty("name", match.name());
    json.addProperty("enabled", match.enabled());
    json.addProperty("number", Objects.toString(match.numbers(), null));
    return json;
  }
}
