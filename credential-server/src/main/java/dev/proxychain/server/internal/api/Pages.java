package dev.proxychain.server.internal.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.proxychain.server.internal.admin.Page;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.JsonBody;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.List;
import java.util.function.Function;

/** Lists, a bounded page at a time. */
final class Pages {
  /** A page has fewer items than were asked for, rather than more text than this. */
  static final int MAX_CHARACTERS = 256 * 1024;

  private static final int DEFAULT_LIMIT = 100;

  private Pages() {}

  static Route route(String path, Function<Call, Reply> endpoint) {
    return Route.of("GET", path, endpoint).withQuery("cursor", "limit", "search");
  }

  static <T> Reply reply(
      Call call, Function<PageRequest, Page<T>> list, Function<T, JsonObject> jsonOf) {
    int limit =
        call.query("limit")
            .map(text -> JsonBody.wholeNumber("limit", text, 1, PageRequest.MAX_LIMIT))
            .orElse(DEFAULT_LIMIT);
    while (true) {
      Page<T> page =
          list.apply(
              new PageRequest(
                  call.query("cursor").orElse(""), limit, call.query("search").orElse("")));
      JsonArray items = thoseThatFit(page.items(), jsonOf);
      if (items.size() == page.items().size()) {
        var body = new JsonObject();
        body.add("items", items);
        body.addProperty("next", page.next());
        return Reply.ok(body);
      }
      // Only the service knows the cursor of the shorter page.
      limit = items.size();
    }
  }

  private static <T> JsonArray thoseThatFit(List<T> items, Function<T, JsonObject> jsonOf) {
    var array = new JsonArray();
    long length = 0;
    for (T item : items) {
      JsonObject json = jsonOf.apply(item);
      length += json.toString().length();
      if (length > MAX_CHARACTERS && !array.isEmpty()) {
        break;
      }
      array.add(json);
    }
    return array;
  }
}
