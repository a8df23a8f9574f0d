package dev.proxychain.server.internal.api;

import static dev.proxychain.server.testing.OpenApi.DOCUMENT;
import static dev.proxychain.server.testing.OpenApi.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the description and the routes together. {@link ApiClient} does so for replies. */
class OpenApiTest extends ApiFixture {
  private static JsonObject operationOf(Route route) {
    return at(DOCUMENT, "paths", route.path(), route.method().toLowerCase(Locale.ROOT));
  }

  private static List<String> parameters(JsonObject owner, String place) {
    return Stream.ofNullable(owner.getAsJsonArray("parameters"))
        .flatMap(all -> all.asList().stream())
        .map(one -> at(one.getAsJsonObject()))
        .filter(one -> one.get("in").getAsString().equals(place))
        .map(one -> one.get("name").getAsString())
        .toList();
  }

  @Test
  void isServedToAnyone() {
    assertThat(operator.withToken(null).get("/v1/openapi.json").is(200).json()).isEqualTo(DOCUMENT);
  }

  @Test
  void hasEveryRouteAndNoOther() {
    List<String> described = new ArrayList<>();
    at(DOCUMENT, "paths")
        .asMap()
        .forEach(
            (path, item) ->
                item.getAsJsonObject().keySet().stream()
                    .filter(key -> !key.equals("parameters"))
                    .forEach(
                        method -> described.add(method.toUpperCase(Locale.ROOT) + " " + path)));
    assertThat(routes)
        .map(route -> route.method() + " " + route.path())
        .containsExactlyInAnyOrderElementsOf(described);
  }

  @Test
  void hasTheirParameters() {
    assertThat(routes)
        .allSatisfy(
            route -> {
              JsonObject operation = operationOf(route);
              assertThat(parameters(operation, "query"))
                  .containsExactlyInAnyOrderElementsOf(route.parameters());
              assertThat(parameters(operation, "header"))
                  .isEqualTo(
                      route.isConditional() ? List.of("If-Match", "If-None-Match") : List.of());
              assertThat(parameters(at(DOCUMENT, "paths", route.path()), "path"))
                  .isEqualTo(
                      Pattern.compile("\\{(\\w+)}")
                          .matcher(route.path())
                          .results()
                          .map(found -> found.group(1))
                          .toList());
              assertThat(operation.has("security"))
                  .isEqualTo(route.access() == Route.Access.ANYONE);
            });
  }

  @Test
  void hasTheMembersOfTheirBodies() {
    assertThat(routes)
        .filteredOn(route -> operationOf(route).has("requestBody"))
        .hasSize(8)
        .allSatisfy(
            route -> {
              JsonObject members =
                  at(
                      operationOf(route),
                      "requestBody",
                      "content",
                      "application/json",
                      "schema",
                      "properties");
              assertThat(
                      operator
                          .send(route.method(), pathOf(route, TestServer.REALM), "{'x': 1}")
                          .text("detail"))
                  .endsWith(
                      "Known are " + String.join(", ", new TreeSet<>(members.keySet())) + ".");
            });
  }
}
