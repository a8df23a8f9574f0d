package dev.proxychain.server.internal.api;

import com.google.gson.JsonArray;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Builds the members of replies. */
final class Json {
  private Json() {}

  static JsonArray texts(Collection<?> values) {
    var array = new JsonArray();
    values.forEach(value -> array.add(value.toString()));
    return array;
  }

  /** The service has the empty text for a setting that is not set. */
  static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
