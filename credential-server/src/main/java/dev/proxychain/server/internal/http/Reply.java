package dev.proxychain.server.internal.http;

import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import com.google.gson.JsonElement;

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

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Reply(status, more, body);
  }

  void send(Response response, Callback callback) {
    response.setStatus(status);
    HttpFields.Mutable fields = response.getHeaders();
    fields.put("Cache-Control", "no-store").put("X-Content-Type-Options", "nosniff");
    headers.forEach(fields::put);
    response.write(true, UTF_8.encode(body.isEmpty() ? "" : body + "\n"), callback);
  }

  @Override
  public String toString() {
    return "Reply[" + status + "]";
  }
}
