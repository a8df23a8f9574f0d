package dev.proxychain.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.testing.ApiClient;
import dev.proxychain.server.testing.ApiClient.Answer;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.testing.Program;
import io.github.bucket4j.TimeMeter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The listener's bounds, with routes of the test's own and a clock that stands still. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AdminServerTest {
  private static final InetSocketAddress LOOPBACK = HostPort.parse("127.0.0.1:0");

  private final AtomicLong nanos = new AtomicLong();
  private final Semaphore slow = new Semaphore(0);
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private Path folder;
  private TestServer server;
  private String first;
  private String second;

  @BeforeAll
  void createHome(@TempDir Path temporary) throws IOException {
    folder = temporary;
    server = TestServer.create(folder.resolve("home"), Clock.systemUTC());
    first = server.admin().tokens().add("first", null, false);
    second = server.admin().tokens().add("second", null, false);
  }

  @AfterEach
  void closeOpened() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @AfterAll
  void closeHome() {
    server.close();
  }

  private ApiClient start(int rate, boolean behindProxy) throws IOException {
    return start(new AdminSettings(LOOPBACK, null, behindProxy, rate));
  }

  private ApiClient start(AdminSettings settings) throws IOException {
    var time =
        new TimeMeter() {
          @Override
          public long currentTimeNanos() {
            return nanos.get();
          }

          @Override
          public boolean isWallClockBased() {
            return false;
          }
        };
    var api = new AdminServer(settings, server.home().tokens(), routes(), time);
    opened.push(api);
    return new ApiClient(ApiClient.http11().build(), api.url(), first);
  }

  private List<Route> routes() {
    return List.of(
        Route.of("GET", "/quick", call -> Reply.NO_CONTENT),
        Route.of(
            "PUT",
            "/body",
            call -> {
              call.body(Set.of());
              return Reply.NO_CONTENT;
            }),
        Route.of(
            "GET",
            "/slow",
            call -> {
              slow.acquireUninterruptibly();
              return Reply.NO_CONTENT;
            }),
        Route.of(
            "GET",
            "/database",
            call ->
                Reply.json(
                    200,
                    ""
                        + server
                            .home()
                            .database()
                            .read(sql -> sql.number("SELECT x FROM private_words")))));
  }

  private Socket connect(ApiClient client) throws IOException {
    URI url = URI.create(client.url());
    var socket = new Socket();
    socket.connect(HostPort.resolve(HostPort.parse(url.getAuthority())));
    opened.push(socket);
    socket.setSoTimeout((int) Program.PATIENCE.toMillis());
    return socket;
  }

  private String exchange(ApiClient client, String request) throws IOException {
    Socket socket = connect(client);
    socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(UTF_8));
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  private String head(String methodAndPath) {
    return methodAndPath + " HTTP/1.1\nHost: x\nAuthorization: Bearer " + first + "\n";
  }

  @Test
  void onlyTheWholeTokenCounts() throws IOException {
    ApiClient client = start(100, false);
    client.get("/quick").is(204);
    String spliced = first.substring(0, 69) + second.substring(69);
    for (String wrong :
        List.of(
            "x", first.substring(0, 100), first + "0", first.toUpperCase(Locale.ROOT), spliced)) {
      assertThat(client.withToken(wrong).get("/quick").is(401).body()).doesNotContain("pcat_");
    }
    client.send("GET", "/quick", "", "Authorization", "bearer " + first).is(204);
  }

  @Test
  void eachTokenHasARateOfItsOwn() throws IOException {
    ApiClient client = start(2, false);
    client.get("/quick").is(204);
    client.get("/quick").is(204);
    assertThat(client.get("/quick").is(429).header("Retry-After")).isEqualTo("1");
    client.withToken(second).get("/quick").is(204);
    nanos.addAndGet(Duration.ofSeconds(1).toNanos());
    client.get("/quick").is(204);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failuresAreLimitedByAddressAndNeverLockATokenOut(boolean behindProxy) throws IOException {
    ApiClient client = start(100, behindProxy);
    ApiClient stranger = client.withToken("wrong");
    for (int n = 0; n < TokenAuthenticator.FAILURES_PER_MINUTE; n++) {
      stranger.send("GET", "/quick", "", "X-Forwarded-For", "10.0.0." + n + ", 192.0.2.1").is(401);
    }
    stranger.send("GET", "/quick", "", "X-Forwarded-For", "192.0.2.1").is(429);
    stranger.send("GET", "/quick", "", "X-Forwarded-For", "192.0.2.2").is(behindProxy ? 401 : 429);
    client.send("GET", "/quick", "", "X-Forwarded-For", "192.0.2.1").is(204);
  }

  @Test
  void slowRequestsOfOneTokenHoldUpNoOther() throws IOException {
    ApiClient client = start(1000, false);
    List<CompletableFuture<Answer>> held =
        Stream.generate(() -> client.start("GET", "/slow", ""))
            .limit(TokenAuthenticator.MAX_UNDER_WAY + 1)
            .toList();
    try {
      ((Answer) CompletableFuture.anyOf(held.toArray(CompletableFuture<?>[]::new)).join()).is(429);
      await()
          .atMost(Program.PATIENCE)
          .until(() -> slow.getQueueLength() == Workers.THREADS_PER_TOKEN);
      client.withToken(second).get("/quick").is(204);
    } finally {
      slow.release(TokenAuthenticator.MAX_UNDER_WAY);
    }
    // On a loaded machine, some have waited for so long that they are turned away.
    assertThat(held)
        .map(answer -> answer.join().status())
        .containsOnlyOnce(429)
        .contains(204)
        .isSubsetOf(204, 429, 503);
    client.get("/quick").is(204);
  }

  @Test
  void senderGetsOnlyItsShareOfTheConnections() throws IOException {
    ApiClient client = start(1000, false);
    List<Socket> held = new ArrayList<>();
    for (int n = 0; n < AdminServer.MAX_CONNECTIONS_PER_SENDER; n++) {
      Socket socket = connect(client);
      socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
      assertThat(socket.getInputStream().read()).isEqualTo('H');
      held.add(socket);
    }
    assertThatThrownBy(() -> client.get("/quick")).hasCauseInstanceOf(IOException.class);
    held.get(0).close();
    await()
        .atMost(Program.PATIENCE)
        .ignoreExceptions()
        .until(() -> client.get("/quick").status() == 204);
  }

  @Test
  void bodiesAndHeadersAreBounded() throws IOException {
    ApiClient client = start(100, false);
    int over = BodyReader.MAX_BYTES + 1;
    client.put("/body", "{}" + " ".repeat(BodyReader.MAX_BYTES - 2)).is(204);
    assertThat(exchange(client, head("PUT /body") + "Content-Length: " + over + "\n\n"))
        .startsWith("HTTP/1.1 413")
        .contains("Connection: close");
    assertThat(
            exchange(
                client,
                head("PUT /body")
                    + "Transfer-Encoding: chunked\n\n"
                    + Integer.toHexString(over)
                    + "\n"
                    + " ".repeat(over)))
        .startsWith("HTTP/1.1 413");
    client
        .send("GET", "/quick", "", "X", "x".repeat(AdminServer.MAX_HEADER_BYTES))
        .is(431)
        .has("{'status': 431}");
  }

  @Test
  void whateverIsRefusedIsAProblem() throws IOException {
    ApiClient client = start(100, false);
    client.get("/none").is(404).has("{'title': 'Not Found'}");
    assertThat(client.delete("/quick").is(405).header("Allow")).isEqualTo("GET, HEAD");
    client.put("/body", "{}", "Content-Type", "text/plain").blames(415, "Content-Type");
    for (String line : List.of("GET /%zz", "GET /名", "PUT /a b")) {
      assertThat(exchange(client, head(line) + "\n"))
          .startsWith("HTTP/1.1 400")
          .contains("application/problem+json");
    }
    assertThat(client.get("/database").is(503).body().toLowerCase(Locale.ROOT))
        .contains("database failed")
        .doesNotContain("private_words");
  }

  @Test
  void plainHttpOffLoopbackNeedsTheOperatorsWord() {
    InetSocketAddress anywhere = HostPort.parse("0.0.0.0:0");
    assertThatThrownBy(() -> new AdminSettings(anywhere, null, false, 1))
        .hasMessageContaining("needs TLS");
    assertThat(
            new AdminSettings(anywhere, null, true, 1).address().getAddress().isAnyLocalAddress())
        .isTrue();
    server
        .admin("", "serve", "--listen=127.0.0.1:0", "--admin=127.0.0.1:0", "--admin-tls-cert=x")
        .failed(2, "together");
    server
        .admin("", "serve", "--listen=127.0.0.1:0", "--admin-behind-tls-proxy")
        .failed(2, "need --admin");
  }

  private static String pemFrom(Authority authority) {
    return authority.issueToServer(List.of(), Duration.ofDays(1)).toPem();
  }

  private static ApiClient trusting(Authority authority, ApiClient client) throws Exception {
    KeyStore roots = KeyStore.getInstance("JKS");
    roots.load(null, null);
    roots.setCertificateEntry("root", authority.own().certificate());
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return new ApiClient(
        ApiClient.http11().sslContext(context).build(), client.url(), client.token());
  }

  @Test
  void servesTlsAndTakesUpARenewedCertificate() throws Exception {
    Authority before = Authority.create(Clock.systemUTC());
    Authority after = Authority.create(Clock.systemUTC());
    Path pem = Files.writeString(folder.resolve("admin.pem"), pemFrom(before));
    Path otherKey = Files.writeString(folder.resolve("other.pem"), pemFrom(before));
    assertThatThrownBy(
            () ->
                start(
                    new AdminSettings(
                        LOOPBACK, new AdminSettings.TlsFiles(pem, otherKey), false, 100)))
        .hasMessageContaining("is not the key");

    ApiClient client =
        start(new AdminSettings(LOOPBACK, new AdminSettings.TlsFiles(pem, pem), false, 100));
    assertThat(client.url()).startsWith("https://");
    trusting(before, client).get("/quick").is(204);
    ApiClient later = trusting(after, client);
    assertThatThrownBy(() -> later.get("/quick")).hasCauseInstanceOf(SSLHandshakeException.class);

    Files.writeString(pem, pemFrom(after));
    await()
        .atMost(Program.PATIENCE)
        .ignoreExceptions()
        .until(() -> later.get("/quick").status() == 204);
  }
}
