package dev.proxychain.server.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.http.AdminServer;
import dev.proxychain.server.internal.http.AdminSettings;
import dev.proxychain.server.testing.ApiClient;
import dev.proxychain.server.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleTest {
  private static final Path SOURCES = Path.of("src/main/resources/dev/proxychain/server/console");
  private static final HttpClient HTTP = ApiClient.http11().build();

  private static TestServer server;
  private static AdminServer admin;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    server = TestServer.create(folder.resolve("home"), Clock.systemUTC());
    var settings =
        new AdminSettings(HostPort.parse("127.0.0.1:0"), null, false, AdminSettings.DEFAULT_RATE);
    admin = new AdminServer(settings, server.home().tokens(), Console.routes());
  }

  @AfterAll
  static void stop() {
    admin.close();
    server.close();
  }

  static List<String> scriptsAndStyles() throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES)) {
      return files
          .map(file -> SOURCES.toUri().relativize(file.toUri()).getPath())
          .filter(name -> name.endsWith(".js") || name.endsWith(".css"))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scriptsAndStyles")
  void thePageNamesEveryFileSoThatItIsServed(String file) throws Exception {
    assertThat(get("/console/" + file).body()).isEqualTo(Files.readString(SOURCES.resolve(file)));
  }

  @ParameterizedTest
  @CsvSource({
    "/, text/html",
    "/console/main.js, text/javascript",
    "/console/style/base.css, text/css",
    "/console/icon.svg, image/svg+xml"
  })
  void needsNoTokenAndComesWithAStrictPolicy(String path, String type) throws Exception {
    HttpResponse<String> response = get(path);

    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.headers().firstValue("Content-Type")).hasValue(type + "; charset=utf-8");
    assertThat(response.headers().firstValue("X-Content-Type-Options")).hasValue("nosniff");
    assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'")
        .doesNotContain("unsafe", "*", ":");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/console/",
        "/console/types.d.ts",
        "/console/../openapi.json",
        "/console/..%2Fschema%2FV1__accounts.sql"
      })
  void servesNoOtherResource(String path) throws Exception {
    assertThat(get(path).statusCode()).isEqualTo(404);
  }

  private static HttpResponse<String> get(String path) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(URI.create(admin.url() + path)).build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
  }
}
