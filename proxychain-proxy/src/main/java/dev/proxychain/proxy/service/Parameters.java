package dev.proxychain.proxy.service;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.service.ApiError.Code;
import java.io.IOException;
import java.io.StringReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The members of a request's body. One that is null counts as absent. */
final class Parameters {
  private static final Pattern SECONDS = Pattern.compile("\\d{1,12}");

  private final JsonObject members;

  private Parameters(JsonObject members) {
    this.members = members;
  }

  /** Reads a body whose one member, named {@code wrapper}, holds the parameters. */
  static Parameters of(String body, String wrapper) throws ApiError {
    if (body.isBlank()) {
      throw new ApiError(Code.MISSING_BODY);
    }
    JsonElement parsed;
    try (var json = new JsonReader(new StringReader(body))) {
      json.setStrictness(Strictness.STRICT);
      parsed = JsonParser.parseReader(json);
      if (!parsed.isJsonObject() || json.peek() != JsonToken.END_DOCUMENT) {
        throw new ApiError(Code.UNREADABLE, "it is not one JSON object");
      }
    } catch (IOException | JsonParseException e) {
      throw new ApiError(Code.UNREADABLE, "invalid JSON");
    }
    if (!(new Parameters(parsed.getAsJsonObject()).required(wrapper) instanceof JsonObject inner)) {
      throw ApiError.invalid(wrapper, "it must be an object");
    }
    return new Parameters(inner);
  }

  boolean has(String name) {
    return isGiven(members.get(name));
  }

  private static boolean isGiven(@Nullable JsonElement value) {
    return value != null && !value.isJsonNull();
  }

  private JsonElement required(String name) throws ApiError {
    if (!has(name)) {
      throw new ApiError(Code.MISSING_PARAMETER, name);
    }
    return members.get(name);
  }

  String text(String name) throws ApiError {
    return text(name, required(name));
  }

  private static String text(String name, JsonElement value) throws ApiError {
    if (value instanceof JsonPrimitive primitive && primitive.isString()) {
      return primitive.getAsString();
    }
    throw ApiError.invalid(name, "it must be a string");
  }

  /** Returns one string or an array of them, and none if the member is absent. */
  List<String> texts(String name) throws ApiError {
    List<String> texts = new ArrayList<>(1);
    for (JsonElement each : oneOrMany(members.get(name))) {
      texts.add(text(name, each));
    }
    return texts;
  }

  private static List<JsonElement> oneOrMany(@Nullable JsonElement value) {
    if (value == null || value.isJsonNull()) {
      return List.of();
    }
    return value.isJsonArray() ? value.getAsJsonArray().asList() : List.of(value);
  }

  Instant time(String name) throws ApiError {
    if (required(name) instanceof JsonPrimitive time
        && SECONDS.matcher(time.getAsString()).matches()) {
      return Instant.ofEpochSecond(Long.parseLong(time.getAsString()));
    }
    throw ApiError.invalid(name, "it must be whole seconds since 1970");
  }

  String party(String name) throws ApiError {
    List<String> parties = parties(name);
    if (parties.size() > 1) {
      throw ApiError.invalid(name, "it must have one tn or uri");
    }
    return parties.get(0);
  }

  /** The forms and their editions differ in where they put an array, so any place will do. */
  List<String> parties(String name) throws ApiError {
    List<String> parties = new ArrayList<>(1);
    for (JsonElement each : oneOrMany(required(name))) {
      if (!(each instanceof JsonObject party)) {
        throw ApiError.invalid(name, "it must be an object with tn or uri");
      }
      for (JsonElement number : oneOrMany(party.get("tn"))) {
        parties.add(checked(name, text(name, number), false));
      }
      for (JsonElement uri : oneOrMany(party.get("uri"))) {
        parties.add(checked(name, text(name, uri), true));
      }
    }
    if (parties.isEmpty()) {
      throw ApiError.invalid(name, "it must have a tn or uri");
    }
    return parties;
  }

  private static String checked(String name, String party, boolean isUri) throws ApiError {
    try {
      Party.named(party, UnaryOperator.identity());
      if (party.contains(":") == isUri) {
        return party;
      }
    } catch (MalformedException e) {
      // Reported below, by the parameter's name.
    }
    throw ApiError.invalid(name, isUri ? "uri is not a URI" : "tn is not a telephone number");
  }
}
