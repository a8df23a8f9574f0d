package dev.proxychain.server.internal.api;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.http.JsonBody;
import org.jspecify.annotations.Nullable;

/** The call limits of an account or a realm: each a number, "unlimited", or null if it is unset. */
final class LimitMembers {
  static final String MAX_CALLS = "maxCalls";
  static final String CALLS_PER_MINUTE = "callsPerMinute";

  private static final Gson GSON = new Gson();

  private LimitMembers() {}

  static LimitFields read(JsonBody body) {
    return new LimitFields(read(body, MAX_CALLS), read(body, CALLS_PER_MINUTE));
  }

  private static @Nullable Integer read(JsonBody body, String name) {
    return body.literal(name)
        .map(
            text ->
                switch (text) {
                  case "null" -> CallLimits.UNSET;
                  case '"' + LimitFields.UNLIMITED + '"' -> CallLimits.UNLIMITED;
                  default -> JsonBody.wholeNumber(name, text, 0, LimitFields.MAX);
                })
        .orElse(null);
  }

  static void write(JsonObject json, CallLimits limits) {
    json.add(MAX_CALLS, GSON.toJsonTree(LimitFields.shown(limits.maxCalls())));
    json.add(CALLS_PER_MINUTE, GSON.toJsonTree(LimitFields.shown(limits.callsPerMinute())));
  }
}
