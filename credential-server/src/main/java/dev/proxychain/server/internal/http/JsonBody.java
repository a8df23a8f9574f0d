package dev.proxychain.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.server.internal.database.Sql;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A JSON object from a client, read strictly. Errors name the member, and never its value. */
public final class JsonBody {
  private static final TypeAdapter<JsonElement> ELEMENTS = new Gson().getAdapter(JsonElement.class);
  private static final int MAX_DEPTH = 4;
  private static final int MAX_QUOTED = 40;

  private final JsonObject members;

  private JsonBody(JsonObject members, Set<String> known) {
    this.members = members;
    for (String name : members.keySet()) {
      if (!known.contains(name)) {
        throw unknown(name, known);
      }
    }
  }

  static JsonBody parse(byte[] bytes, Set<String> known) {
    try (var reader =
        new JsonReader(
            new StringReader(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString()))) {
      reader.setStrictness(Strictness.STRICT);
      reader.setNestingLimit(MAX_DEPTH);
      JsonObject members = readObject(reader);
      if (reader.peek() == JsonToken.END_DOCUMENT) {
        return new JsonBody(members, known);
      }
    } catch (IOException | IllegalStateException e) {
      throw malformed();
    }
    throw malformed();
  }

  private static Problem malformed() {
    return Problem.invalid(
        "body",
        "Send one JSON object of valid Unicode in UTF-8, nested at most " + MAX_DEPTH + " deep.");
  }

  // Gson's own tree keeps the last of two members with one name, where a gateway may read the
  // first.
  private static JsonObject readObject(JsonReader reader) throws IOException {
    var object = new JsonObject();
    reader.beginObject();
    while (reader.hasNext()) {
      String name = reader.nextName();
      if (object.has(name)) {
        throw Problem.invalid(quotable(name), "Give it only once.");
      }
      object.add(name, ELEMENTS.read(reader));
    }
    reader.endObject();
    return object;
  }

  static Problem unknown(String name, Set<String> known) {
    String choice =
        known.isEmpty() ? "Leave it out" : "Known are " + String.join(", ", new TreeSet<>(known));
    return Problem.invalid(quotable(name), "It is unknown. " + choice + ".");
  }

  private static String quotable(String name) {
    return Causes.oneLine(
        name.substring(
            0,
            name.offsetByCodePoints(
                0, Math.min(MAX_QUOTED, name.codePointCount(0, name.length())))));
  }

  /** Refuses what PostgreSQL cannot store, and what would turn into another text in UTF-8. */
  static String requireText(String field, String text) {
    if (!Sql.canStore(text)) {
      throw Problem.invalid(field, "Remove the NUL or the unpaired surrogate.");
    }
    return text;
  }

  public boolean has(String name) {
    return members.has(name);
  }

  public Optional<String> text(String name) {
    return member(name).map(value -> textOf(name, value, "Give a string."));
  }

  /** Reads null as the empty text, which clears a setting. */
  public Optional<String> textOrNull(String name) {
    return member(name)
        .map(value -> value.isJsonNull() ? "" : textOf(name, value, "Give a string or null."));
  }

  public Optional<Boolean> flag(String name) {
    return member(name)
        .map(
            value -> {
              if (value instanceof JsonPrimitive flag && flag.isBoolean()) {
                return flag.getAsBoolean();
              }
              throw Problem.invalid(name, "Give true or false.");
            });
  }

  public Optional<Integer> integer(String name, int min, int max) {
    return member(name).map(value -> wholeNumber(name, value.toString(), min, max));
  }

  /** Returns a member as it is spelled in JSON, for one that may be of several types. */
  public Optional<String> literal(String name) {
    return member(name).map(JsonElement::toString);
  }

  /** Reads a number from a body or a query. */
  public static int wholeNumber(String field, String text, int min, int max) {
    int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (number < min || number > max) {
      throw Problem.invalid(field, "Give a whole number from %d to %d.".formatted(min, max));
    }
    return number;
  }

  public Optional<List<String>> texts(String name) {
    String rule = "Give an array of strings.";
    return member(name)
        .map(
            value -> {
              if (value instanceof JsonArray array) {
                return array.asList().stream().map(item -> textOf(name, item, rule)).toList();
              }
              throw Problem.invalid(name, rule);
            });
  }

  /** Refuses a member that names another thing than the path does. */
  public void requireIfPresent(String name, Predicate<String> isAsInPath) {
    if (!text(name).map(isAsInPath::test).orElse(true)) {
      throw Problem.invalid(name, "It differs from the path, and cannot be changed. Leave it out.");
    }
  }

  private Optional<JsonElement> member(String name) {
    return Optional.ofNullable(members.get(name));
  }

  private String textOf(String name, JsonElement value, String rule) {
    if (value instanceof JsonPrimitive text && text.isString()) {
      return requireText(name, text.getAsString());
    }
    throw Problem.invalid(name, rule);
  }
}
