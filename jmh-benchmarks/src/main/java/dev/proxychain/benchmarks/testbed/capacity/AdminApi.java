package dev.proxychain.benchmarks.testbed.capacity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;

/** A blocking client of the provisioning API, which costs little of the machine that it shares. */
final class AdminApi {
  private static final int TIMEOUT_MILLIS = 30_000;

  private final String users;
  private final String token;

  AdminApi(String url, String token, int clients) {
    // The JDK keeps only five connections alive otherwise.
    System.setProperty("http.maxConnections", Integer.toString(clients + 1));
    this.users = url + "/v1/realms/" + ServerHome.REALM + "/users";
    this.token = token;
  }

  /** Returns once the change is acknowledged. */
  void put(int index, String password, boolean enabled) throws IOException {
    HttpURLConnection request = open("/" + ServerHome.username(index));
    request.setRequestMethod("PUT");
    request.setRequestProperty("Content-Type", "application/json");
    request.setDoOutput(true);
    String body =
        "{\"password\":\""
            + password
            + "\",\"enabled\":"
            + enabled
            + ",\"proxies\":[\""
            + ServerHome.EDGE
            + "\"]}";
    try (OutputStream out = request.getOutputStream()) {
      out.write(body.getBytes(UTF_8));
    }
    read(request);
  }

  long countUsers() throws IOException {
    long count = 0;
    for (String cursor = ""; ; ) {
      JsonObject page =
          JsonParser.parseString(read(open("?limit=1000" + cursor))).getAsJsonObject();
      count += page.getAsJsonArray("items").size();
      JsonElement next = page.get("next");
      if (next.isJsonNull()) {
        return count;
      }
      cursor = "&cursor=" + URLEncoder.encode(next.getAsString(), UTF_8);
    }
  }

  private HttpURLConnection open(String path) throws IOException {
    var request =
        (HttpURLConnection) URI.create(users + path).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestProperty("Authorization", "Bearer " + token);
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    return request;
  }

  private static String read(HttpURLConnection request) throws IOException {
    try (InputStream in = request.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
