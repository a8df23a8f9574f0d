package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Problem;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;

/** An account's SIP messages. They show proxies and carriers, so only the operator may see them. */
final class TraceResource {
  private static final String PATH = UserResource.PATH + "/trace";
  private static final int DEFAULT_SECONDS = 300;

  private final Function<Call, AccountQueries> inquirers;
  private final Clock clock;

  TraceResource(Function<Call, AccountQueries> inquirers, Clock clock) {
    this.inquirers = inquirers;
    this.clock = clock;
  }

  List<Route> routes() {
    return List.of(
        Route.deferred("GET", PATH, this::get),
        Route.deferred("PUT", PATH, this::start),
        Route.deferred("DELETE", PATH, this::stop));
  }

  private CompletableFuture<Reply> get(Call call) {
    return inquirers.apply(call).ask(Question.Trace::new, found -> reply(found, true));
  }

  private CompletableFuture<Reply> start(Call call) {
    int seconds =
        call.body(Set.of("seconds"))
            .integer("seconds", 1, SupportDesk.MAX_TRACE_SECONDS)
            .orElse(DEFAULT_SECONDS);
    return inquirers
        .apply(call)
        .audited("user trace start", seconds + " s")
        .ask(id -> new Question.SetTrace(id, seconds), this::started);
  }

  private Reply started(AccountAnswers found) {
    if (found.answers(Answer.Full.class).findAny().isPresent()
        && found.answers(Answer.Trace.class).findAny().isEmpty()) {
      throw new Problem(
          HttpStatus.CONFLICT_409,
          "The proxies trace too many accounts. Stop another trace, or wait for its end.");
    }
    return reply(found, true);
  }

  private CompletableFuture<Reply> stop(Call call) {
    return inquirers
        .apply(call)
        .audited("user trace stop", "")
        .ask(id -> new Question.SetTrace(id, 0), found -> reply(found, false));
  }

  // A proxy's clock may be a little ahead, which would make a trace that was just stopped look
  // active.
  private Reply reply(AccountAnswers found, boolean mayBeActive) {
    List<TraceReport> reports =
        found.answers(Answer.Trace.class).map(Answer.Trace::report).toList();
    long until = reports.stream().mapToLong(TraceReport::untilMillis).max().orElse(0);
    var json = new JsonObject();
    json.addProperty("active", mayBeActive && until > clock.millis());
    json.addProperty("until", Json.time(until));
    json.addProperty("dropped", reports.stream().mapToLong(TraceReport::dropped).sum());
    json.add(
        "items",
        found.items(
            Answer.Trace.class,
            trace -> trace.report().messages(),
            Comparator.comparingLong(TraceReport.Message::atMillis),
            TraceResource::jsonOf));
    return found.reply(json, Answer.Trace.class::isInstance);
  }

  private static JsonObject jsonOf(TraceReport.Message message) {
    var json = new JsonObject();
    json.addProperty("time", Json.time(message.atMillis()));
    json.addProperty("direction", message.received() ? "received" : "sent");
    json.addProperty("peer", message.peer());
    json.addProperty("callId", message.callId());
    json.addProperty("text", message.text());
    return json;
  }
}
