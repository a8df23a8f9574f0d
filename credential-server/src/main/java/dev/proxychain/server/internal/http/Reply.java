package dev.proxychain.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A response. Its body may hold a generated secret, so it is neither cached nor printed. */
public record Reply(int status, Map<String, String> headers, String body) {
  public static final Reply NO_CONTENT = new Reply(HttpStatus.NO_CONTENT_204, Map.of(), "");

  public static Reply ok(JsonElement body) {
    return json(HttpStatus.OK_200, body.toString());
  }

  public static Reply stored(boolean created, JsonElement body) {
    return json(created ? HttpStatus.CREATED_201 : HttpStatus.OK_200, body.toString());
  }

  public static Reply json(int status, String body) {
    return new Reply(status, Map.of("Content-Type", "application/json"), body);
  }

  public Reply withVersion(long version) {
    return withHeader("ETag", Preconditions.tagOf(version));
  }

  Reply withHeader(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Reply(status, more, body);
  }

  void send(Response response, Callback callback) {
    response.setStatus(status);
    HttpFields.Mutable fields = response.getHeaders();
    fields.put("Cache-Control", "no-store").put("X-Content-Type-Options", "nosniff");
    headers.forEach(fields::put);
    response.write(
        true, ByteBuffer.wrap((body.isEmpty() ? "" : body + "\n").getBytes(UTF_8)), callback);
  }

  @Override
  public String toString() {
    return "Reply[" + status + "]";
  }
}
