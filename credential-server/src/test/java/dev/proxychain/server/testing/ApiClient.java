package dev.proxychain.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.testing.Program;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Calls the HTTP API with one token. In its JSON, single quotes stand for double ones. */
public record ApiClient(HttpClient http, String url, String token) {
  /** A reply. */
  public record Answer(int status, HttpHeaders headers, String body) {
    public Answer is(int expected) {
      assertThat(status).as(body).isEqualTo(expected);
      return this;
    }

    /** Asserts that it is a problem with this status, which blames this field. */
    public Answer blames(int expected, String field) {
      assertThat(is(expected).text("field")).as(body).isEqualTo(field);
      assertThat(text("detail")).startsWith(field + ": ");
      return this;
    }

    /** Asserts that it has these members, among others. */
    public Answer has(String members) {
      assertThat(json().asMap()).containsAllEntriesOf(parse(members).asMap());
      return this;
    }

    public JsonObject json() {
      return JsonParser.parseString(body).getAsJsonObject();
    }

    /** Returns a member, or null. */
    public String text(String name) {
      JsonElement member = json().get(name);
      return member == null || member.isJsonNull() ? null : member.getAsString();
    }

    /** Returns this member of each item. */
    public List<String> each(String name) {
      return is(200).json().getAsJsonArray("items").asList().stream()
          .map(item -> item.getAsJsonObject().get(name).getAsString())
          .toList();
    }

    public String header(String name) {
      return headers.firstValue(name).orElse(null);
    }
  }

  public static HttpClient.Builder http11() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  public static String encode(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20").replace(".", "%2E");
  }

  private static JsonObject parse(String json) {
    return JsonParser.parseString(json.replace('\'', '"')).getAsJsonObject();
  }

  public ApiClient withToken(String other) {
    return new ApiClient(http, url, other);
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  public Answer put(String path, String json, String... headers) {
    return send("PUT", path, json, headers);
  }

  public Answer patch(String path, String json, String... headers) {
    return send("PATCH", path, json, headers);
  }

  public Answer delete(String path, String... headers) {
    return send("DELETE", path, "", headers);
  }

  /** The headers are names and values in turn. */
  public Answer send(String method, String path, String json, String... headers) {
    return start(method, path, json, headers).join();
  }

  public CompletableFuture<Answer> start(
      String method, String path, String json, String... headers) {
    URI uri = URI.create(url + path);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .timeout(Program.PATIENCE)
            .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
            .header("Content-Type", "application/json");
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    for (int at = 0; at < headers.length; at += 2) {
      request.setHeader(headers[at], headers[at + 1]);
    }
    JsonObject operation = OpenApi.operation(method, uri.getRawPath());
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(
            response -> {
              var answer = new Answer(response.statusCode(), response.headers(), response.body());
              if (operation != null) {
                OpenApi.assertDescribes(operation, answer);
              }
              return answer;
            });
  }
}
