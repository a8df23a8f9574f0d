package dev.proxychain.server.internal.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.serve.Survey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The proxies' answers about an account, limited to what one token may see. */
final class AccountAnswers {
  private record Item<T>(String proxy, T value) {}

  private final Survey survey;
  private final List<String> expected;
  private final boolean isOperators;

  /**
   * @param expected the proxies that may serve the realm
   */
  AccountAnswers(Survey survey, List<String> expected, boolean isOperators) {
    this.survey = survey;
    this.expected = expected;
    this.isOperators = isOperators;
  }

  /** Returns false for a token that is held to a realm, which learns nothing of the network. */
  boolean isOperators() {
    return isOperators;
  }

  <A extends Answer> Stream<A> answers(Class<A> type) {
    return survey.responses().stream()
        .map(Survey.Response::answer)
        .filter(type::isInstance)
        .map(type::cast);
  }

  /** Merges the proxies' lists. */
  <A extends Answer, T> JsonArray items(
      Class<A> type,
      Function<A, List<T>> listOf,
      Comparator<T> order,
      Function<T, JsonObject> jsonOf) {
    List<Item<T>> items = new ArrayList<>();
    for (Survey.Response response : survey.responses()) {
      if (type.isInstance(response.answer())) {
        listOf
            .apply(type.cast(response.answer()))
            .forEach(value -> items.add(new Item<>(response.proxy(), value)));
      }
    }
    items.sort(Comparator.comparing(Item::value, order));
    return Json.objects(
        items,
        item -> {
          JsonObject json = jsonOf.apply(item.value());
          if (isOperators) {
            json.addProperty("proxy", item.proxy());
          }
          return json;
        });
  }

  /** Replies with a list that must be whole, so that one which is full counts as cut short. */
  <A extends Answer, T> Reply replyWithAll(
      Class<A> type,
      Function<A, List<T>> listOf,
      Comparator<T> order,
      Function<T, JsonObject> jsonOf) {
    var json = new JsonObject();
    json.add("items", items(type, listOf, order, jsonOf));
    return reply(
        json,
        answer ->
            type.isInstance(answer)
                && listOf.apply(type.cast(answer)).size() < SupportDesk.MAX_ITEMS);
  }

  /** Adds who gave no whole answer. Every process that has a proxy's name must give one. */
  Reply reply(JsonObject json, Predicate<Answer> isWhole) {
    Map<String, Boolean> answered =
        survey.responses().stream()
            .collect(
                Collectors.toMap(
                    Survey.Response::proxy,
                    response -> isWhole.test(response.answer()),
                    Boolean::logicalAnd));
    List<String> silent =
        expected.stream().filter(proxy -> !answered.getOrDefault(proxy, false)).toList();
    json.addProperty("complete", silent.isEmpty() && survey.complete());
    if (isOperators) {
      json.add("unanswered", Json.texts(silent));
    }
    return Reply.ok(json);
  }
}
