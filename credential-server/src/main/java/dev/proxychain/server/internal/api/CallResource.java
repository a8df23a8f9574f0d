package dev.proxychain.server.internal.api;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** An account's calls in progress. */
final class CallResource {
  private static final String PATH = UserResource.PATH + "/calls";

  private final Function<Call, AccountQueries> inquirers;

  CallResource(Function<Call, AccountQueries> inquirers) {
    this.inquirers = inquirers;
  }

  List<Route> routes() {
    return List.of(
        Route.deferred("GET", PATH, this::list).forRealmTokensToo(),
        Route.deferred("DELETE", PATH, this::end).withQuery("callId").forRealmTokensToo());
  }

  private CompletableFuture<Reply> list(Call call) {
    return inquirers.apply(call).ask(Question.Calls::new, CallResource::listed);
  }

  private CompletableFuture<Reply> end(Call call) {
    String callId = AccountQueries.choice(call, "callId");
    return inquirers
        .apply(call)
        .audited("user calls end", requireNonNullElse(callId, ""))
        .ask(id -> new Question.EndCalls(id, callId), CallResource::listed);
  }

  private static Reply listed(AccountAnswers found) {
    return found.replyWithAll(
        Answer.Calls.class,
        Answer.Calls::items,
        Comparator.comparingLong(CallReport::startedMillis),
        call -> jsonOf(call, found.isOperators()));
  }

  // The far side's address is a carrier's, or another customer's.
  private static JsonObject jsonOf(CallReport call, boolean showsFarSide) {
    var json = new JsonObject();
    json.addProperty("callId", call.callId());
    json.addProperty("direction", call.outgoing() ? "outgoing" : "incoming");
    json.addProperty("state", call.answeredMillis() == 0 ? "ringing" : "answered");
    json.addProperty("from", call.from());
    json.addProperty("to", call.to());
    json.addProperty("source", showsFarSide || call.outgoing() ? call.source() : null);
    json.addProperty(
        "nextHop", showsFarSide || !call.outgoing() ? Json.orNull(call.nextHop()) : null);
    json.addProperty("started", Json.time(call.startedMillis()));
    json.addProperty("answered", Json.time(call.answeredMillis()));
    return json;
  }
}
