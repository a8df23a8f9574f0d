package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The latest requests in an account's name that proxies have refused. */
final class RefusalResource {
  private static final String PATH = UserResource.PATH + "/refusals";

  private final Function<Call, AccountQueries> inquirers;

  RefusalResource(Function<Call, AccountQueries> inquirers) {
    this.inquirers = inquirers;
  }

  List<Route> routes() {
    return List.of(Route.deferred("GET", PATH, this::list).forRealmTokensToo());
  }

  private CompletableFuture<Reply> list(Call call) {
    return inquirers.apply(call).ask(Question.Refusals::new, RefusalResource::listed);
  }

  private static Reply listed(AccountAnswers found) {
    var json = new JsonObject();
    json.add(
        "items",
        found.items(
            Answer.Refusals.class,
            Answer.Refusals::items,
            Comparator.comparingLong(RefusalReport::atMillis).reversed(),
            RefusalResource::jsonOf));
    return found.reply(json, Answer.Refusals.class::isInstance);
  }

  private static JsonObject jsonOf(RefusalReport refusal) {
    var json = new JsonObject();
    json.addProperty("time", Json.time(refusal.atMillis()));
    json.addProperty("reason", refusal.reason());
    json.addProperty("explanation", refusal.explanation());
    json.addProperty("status", refusal.status());
    json.addProperty("method", refusal.method());
    json.addProperty("to", refusal.to());
    json.addProperty("source", refusal.source());
    json.addProperty("count", refusal.count());
    return json;
  }
}
