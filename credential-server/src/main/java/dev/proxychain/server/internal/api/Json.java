package dev.proxychain.server.internal.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the members of replies. */
final class Json {
  private Json() {}

  static JsonArray texts(Collection<?> values) {
    var array = new JsonArray();
    values.forEach(value -> array.add(value.toString()));
    return array;
  }

  static <T> JsonArray objects(Collection<T> values, Function<T, JsonObject> jsonOf) {
    var array = new JsonArray();
    values.forEach(value -> array.add(jsonOf.apply(value)));
    return array;
  }

  /** Proxies have 0 for a time that has not come. */
  static @Nullable String time(long millis) {
    return millis == 0 ? null : Instant.ofEpochMilli(millis).toString();
  }

  /** The service has the empty text for a setting that is not set. */
  static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
