package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** An account's registrations, as the proxies report them. */
final class RegistrationResource {
  private static final String PATH = UserResource.PATH + "/registrations";

  private final Function<Call, AccountQueries> inquirers;

  RegistrationResource(Function<Call, AccountQueries> inquirers) {
    this.inquirers = inquirers;
  }

  List<Route> routes() {
    return List.of(
        Route.deferred("GET", PATH, this::list).forRealmTokensToo(),
        Route.deferred("DELETE", PATH, this::end).withQuery("contact").forRealmTokensToo());
  }

  private CompletableFuture<Reply> list(Call call) {
    return inquirers
        .apply(call)
        .ask(id -> new Question.Registrations(id, false), RegistrationResource::listed);
  }

  private CompletableFuture<Reply> end(Call call) {
    String contact = AccountQueries.choice(call, "contact");
    AccountQueries queries = inquirers.apply(call);
    return contact == null
        ? queries
            .unregistered()
            .ask(id -> new Question.Registrations(id, true), RegistrationResource::listed)
        : queries
            .audited("user device drop", contact)
            .ask(id -> new Question.DropDevice(id, contact), RegistrationResource::dropped);
  }

  private static Reply listed(AccountAnswers found) {
    return found.replyWithAll(
        Answer.Registrations.class,
        Answer.Registrations::items,
        Comparator.comparing(Registration::contact),
        RegistrationResource::jsonOf);
  }

  private static Reply dropped(AccountAnswers found) {
    var json = new JsonObject();
    json.addProperty(
        "dropped", found.answers(Answer.Dropped.class).mapToLong(Answer.Dropped::count).sum());
    return found.reply(json, Answer.Dropped.class::isInstance);
  }

  private static JsonObject jsonOf(Registration registration) {
    var json = new JsonObject();
    json.addProperty("contact", registration.contact());
    json.addProperty("address", registration.address());
    json.addProperty("source", registration.source());
    json.addProperty("expires", Instant.ofEpochMilli(registration.expiresAtMillis()).toString());
    return json;
  }
}
