package dev.proxychain.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** The API's description, against which tests check every reply. */
public final class OpenApi {
  public static final JsonObject DOCUMENT = read();

  private OpenApi() {}

  private static JsonObject read() {
    try (InputStream in =
        OpenApi.class.getResourceAsStream("/dev/proxychain/server/openapi.json")) {
      return JsonParser.parseString(new String(in.readAllBytes(), UTF_8)).getAsJsonObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Goes down through these members, and follows references on the way. Null if one is absent. */
  public static JsonObject at(JsonObject start, String... names) {
    JsonObject found = start;
    if (found != null && found.has("$ref")) {
      found = at(DOCUMENT, found.get("$ref").getAsString().substring(2).split("/", -1));
    }
    return found == null || names.length == 0
        ? found
        : at(found.getAsJsonObject(names[0]), Arrays.copyOfRange(names, 1, names.length));
  }

  /** Returns the operation's description, or null if there is none. */
  static JsonObject operation(String method, String rawPath) {
    return at(DOCUMENT, "paths").keySet().stream()
        .filter(template -> rawPath.matches(template.replaceAll("\\{\\w+}", "[^/]+")))
        .findFirst()
        .map(template -> at(DOCUMENT, "paths", template, method.toLowerCase(Locale.ROOT)))
        .orElse(null);
  }

  static void assertDescribes(JsonObject operation, ApiClient.Answer answer) {
    JsonObject response =
        at(operation, "responses", answer.status() / 100 == 4 ? "4XX" : "" + answer.status());
    assertThat(response).as("the description of %s", answer).isNotNull();
    assertThat(answer.header("ETag") != null).isEqualTo(at(response, "headers", "ETag") != null);
    if (response.has("content")) {
      assertFits(answer.json(), at(response, "content", answer.header("Content-Type"), "schema"));
    } else {
      assertThat(answer.body()).isEmpty();
    }
  }

  private static void assertFits(JsonElement value, JsonObject schema) {
    assertThat(schema).as("the schema of %s", value).isNotNull();
    if (schema.has("oneOf")) {
      assertThat(schema.getAsJsonArray("oneOf"))
          .anySatisfy(choice -> assertFits(value, at(choice.getAsJsonObject())));
      return;
    }
    if (value.isJsonNull()) {
      assertThat(schema.has("nullable")).as("%s is nullable", schema).isTrue();
      return;
    }
    assertThat(typeOf(value)).isEqualTo(schema.get("type").getAsString());
    if (schema.has("enum")) {
      assertThat(schema.getAsJsonArray("enum")).contains(value);
    }
    if (value.isJsonArray()) {
      value.getAsJsonArray().forEach(item -> assertFits(item, at(schema, "items")));
    } else if (schema.has("properties")) {
      Map<String, JsonElement> members = value.getAsJsonObject().asMap();
      schema
          .getAsJsonArray("required")
          .forEach(name -> assertThat(members).containsKey(name.getAsString()));
      members.forEach((name, member) -> assertFits(member, at(schema, "properties", name)));
    }
  }

  private static String typeOf(JsonElement value) {
    if (!value.isJsonPrimitive()) {
      return value.isJsonArray() ? "array" : "object";
    }
    if (value.getAsJsonPrimitive().isNumber()) {
      return "integer";
    }
    return value.getAsJsonPrimitive().isBoolean() ? "boolean" : "string";
  }
}
