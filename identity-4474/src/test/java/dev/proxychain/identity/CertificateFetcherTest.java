package dev.proxychain.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.identity.testing.TestDomain;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real fetches, each from a loopback server that the test starts. */
class CertificateFetcherTest {
  private interface Answer {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final TestDomain DOMAIN = new TestDomain("example.com", Clock.systemUTC());

  private final List<ServerSocket> servers = new CopyOnWriteArrayList<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger hangUps = new AtomicInteger();
  private final CertificateFetcher.Builder fetcher =
      CertificateFetcher.builder()
          .allowPrivateAddresses(address -> address.getHostAddress().equals("127.0.0.1"))
          .timeout(Duration.ofSeconds(30));

  @AfterEach
  void stopServers() throws IOException {
    for (ServerSocket server : servers) {
      server.close();
    }
  }

  private URI serve(String scheme, ServerSocketFactory factory, Answer answer) throws IOException {
    ServerSocket server = factory.createServerSocket(0, 10, InetAddress.getLoopbackAddress());
    servers.add(server);
    new Thread(
            () -> {
              while (!server.isClosed()) {
                answerOne(server, answer);
              }
            })
        .start();
    return URI.create(scheme + "://127.0.0.1:" + server.getLocalPort() + "/chain.pem");
  }

  private void answerOne(ServerSocket server, Answer answer) {
    try (Socket client = server.accept()) {
      var in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
      if (in.lines().takeWhile(line -> !line.isEmpty()).count() > 0) {
        requests.incrementAndGet();
        answer.writeTo(client.getOutputStream());
      }
    } catch (IOException | RuntimeException e) {
      hangUps.incrementAndGet();
    }
  }

  private URI http(Answer answer) throws IOException {
    return serve("http", ServerSocketFactory.getDefault(), answer);
  }

  private URI https(String name, Answer answer) throws Exception {
    TestAuthority web =
        DOMAIN.root.issue(name, TestDomain.keys("RSA-2048"), Clock.systemUTC().instant());
    return serve("https", WebTls.serving(web.key(), web.chain()).getServerSocketFactory(), answer);
  }

  private static Answer text(String response) {
    return out -> out.write(response.replace("~", "\r\n").getBytes(ISO_8859_1));
  }

  private static void drip(OutputStream out) throws IOException {
    text("HTTP/1.1 200 OK~~").writeTo(out);
    for (int n = 0; n < 3000; n++) {
      out.write('x');
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private byte[] fetch(URI url) {
    return fetcher.build().certificates(url).join();
  }

  private void trustOurWebServers() throws Exception {
    fetcher.tls(WebTls.trusting(DOMAIN.root.chain()));
  }

  @Test
  void verifiesACallWithACertificateFetchedOverHttps() throws Exception {
    URI url = https("127.0.0.1", text("HTTP/1.1 200 OK~~" + DOMAIN.ec.chainPem()));
    trustOurWebServers();
    var key = SigningKey.of(IdentityAlgorithm.ES256, DOMAIN.ec.key(), url);
    try (var signer = IdentitySigner.builder(key).build();
        var verifier =
            IdentityVerifier.builder()
                .trust(DOMAIN.root.chain())
                .certificates(fetcher.build())
                .build()) {
      Calls.verified(verifier, Calls.signed(signer, Calls.phoneCall()));
      Calls.verified(verifier, Calls.signed(signer, Calls.phoneCall()));
    }
    assertThat(requests).hasValue(1);
  }

  @Test
  void theWebServerMustBeTrustedAndBearTheName() throws Exception {
    URI untrusted = https("127.0.0.1", text("HTTP/1.1 200 OK~~"));
    assertThatThrownBy(() -> fetch(untrusted)).hasMessageContaining("PKIX");
    trustOurWebServers();
    URI misnamed = https("example.com", text("HTTP/1.1 200 OK~~"));
    assertThatThrownBy(() -> fetch(misnamed)).hasMessageContaining("No subject alternative names");
    assertThat(requests).hasValue(0);
  }

  @Test
  void plainHttpNeedsAnOptInEvenBehindARedirect() throws Exception {
    URI plain = http(text("HTTP/1.0 200 OK~~abc"));
    URI redirecting = https("127.0.0.1", text("HTTP/1.1 301 Moved~Location: " + plain + "~~"));
    trustOurWebServers();
    assertThatThrownBy(() -> fetch(plain)).hasMessageContaining("only https");
    assertThatThrownBy(() -> fetch(redirecting)).hasMessageContaining("only https");
    assertThat(fetcher.build().revocationList(plain).join()).hasSize(3);
    fetcher.allowPlainHttp();
    assertThat(fetch(redirecting)).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "HTTP/1.1 200 OK~content-LENGTH: 5~~hello and more",
    "HTTP/1.1 103 Early Hints~~HTTP/1.1 200~~hello",
    "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~2;x=y~he~3~llo~0~~"
  })
  void readsEveryFraming(String response) throws IOException {
    fetcher.allowPlainHttp().maxBytes(5);
    assertThat(fetch(http(text(response)))).asString(ISO_8859_1).isEqualTo("hello");
  }

  @ParameterizedTest
  @CsvSource({
    "HTTP/1.1 404 Not Found~~, answered 404",
    "SIP/2.0 200 OK~~, not HTTP",
    "HTTP/1.1 200 OK~~123456, too large",
    "HTTP/1.1 200 OK~Content-Length: 4000000000~~, too large",
    "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~3~abc~3~def~0~~, too large",
    "HTTP/1.1 200 OK~Content-Length: -1~~, malformed length",
    "HTTP/1.1 200 OK~Content-Length: 5~~abc, cut short",
    "HTTP/1.1 302 Found~Location: /again~~, more than 2 times",
    "HTTP/1.1 302 Found~Location: /a b~~, malformed URL",
    "HTTP/1.1 302 Found~Location: file:///chain.pem~~, only https or http"
  })
  void refusesBadAnswers(String response, String why) throws IOException {
    fetcher.allowPlainHttp().maxBytes(5);
    URI url = http(text(response));
    assertThatThrownBy(() -> fetch(url)).hasMessageContaining(why);
    assertThat(requests).hasValueBetween(1, 3);
  }

  @Test
  void refusesEndlessHeaders() throws IOException {
    fetcher.allowPlainHttp();
    URI url = http(text("HTTP/1.1 200 OK~" + "X: y~".repeat(6000)));
    assertThatThrownBy(() -> fetch(url)).hasMessageContaining("too large");
  }

  @Test
  void aDrippingServerIsCutOffAtTheDeadline() throws IOException {
    fetcher.allowPlainHttp().timeout(Duration.ofSeconds(1));
    URI url = http(CertificateFetcherTest::drip);
    assertThatThrownBy(() -> fetch(url)).hasMessageContaining("took too long");
    await().atMost(Duration.ofSeconds(20)).until(() -> hangUps.get() >= requests.get());
  }

  @Test
  void oneHostCannotTakeEveryPlace() throws IOException {
    var release = new CompletableFuture<String>();
    URI slow = http(out -> text(release.join()).writeTo(out));
    URI other =
        URI.create(http(text("HTTP/1.1 200 OK~~b")).toString().replace("127.0.0.1", "localhost"));
    CertificateFetcher limited = fetcher.allowPlainHttp().maxConcurrentFetches(2, 1).build();
    CompletableFuture<byte[]> waiting = limited.certificates(slow);
    assertThatThrownBy(limited.certificates(slow)::join)
        .hasCauseInstanceOf(RejectedExecutionException.class);
    assertThat(limited.certificates(other).join()).containsExactly('b');
    release.complete("HTTP/1.1 200 OK~~a");
    assertThat(waiting.join()).containsExactly('a');
    assertThat(limited.certificates(slow).join()).containsExactly('a');
  }

  @Test
  void fetchesWaitForTheirBusyHostAndForNoOther() throws IOException {
    var release = new CompletableFuture<String>();
    URI slow = http(out -> text(release.join()).writeTo(out));
    URI other =
        URI.create(http(text("HTTP/1.1 200 OK~~b")).toString().replace("127.0.0.1", "localhost"));
    CertificateFetcher queueing = fetcher.allowPlainHttp().build();
    var waiting = IntStream.range(0, 8 + 256).mapToObj(n -> queueing.certificates(slow)).toList();
    assertThatThrownBy(queueing.certificates(slow)::join)
        .hasCauseInstanceOf(RejectedExecutionException.class);
    assertThat(queueing.certificates(other).join()).containsExactly('b');
    release.complete("HTTP/1.1 200 OK~~a");
    assertThat(waiting).allSatisfy(each -> assertThat(each.join()).containsExactly('a'));
  }

  @Test
  void aFetchThatNeverGetsItsTurnIsBusyAndNotFailed() throws IOException {
    URI url = http(CertificateFetcherTest::drip);
    CertificateFetcher limited =
        fetcher
            .allowPlainHttp()
            .timeout(Duration.ofMillis(300))
            .maxConcurrentFetches(1, 1, 9)
            .build();
    var waiting = IntStream.range(0, 10).mapToObj(n -> limited.certificates(url)).toList();
    assertThatThrownBy(waiting.get(9)::join).hasCauseInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void shakenFollowsNoRedirectAndReadsCacheControl() throws Exception {
    URI url = https("127.0.0.1", text("HTTP/1.1 200 OK~Cache-Control: public, Max-Age=172800~~a"));
    URI redirecting = https("127.0.0.1", text("HTTP/1.1 301 Moved~Location: " + url + "~~"));
    URI plain = http(text("HTTP/1.1 200 OK~~a"));
    trustOurWebServers();
    var repository = CertificateFetcher.asRepository(fetcher.build());
    assertThat(repository.shakenChain(url).join().maxAge()).hasDays(2);
    assertThatThrownBy(repository.shakenChain(redirecting)::join).hasMessageContaining("redirects");
    assertThatThrownBy(repository.shakenChain(plain)::join).hasMessageContaining("only https");
    assertThatThrownBy(repository.shakenChain(URI.create(url + "?a"))::join)
        .hasMessageContaining("no query");
    assertThat(requests).hasValue(2);
  }

  @Test
  void refusesEndlessInterimAnswers() throws IOException {
    fetcher.allowPlainHttp().maxBytes(5);
    URI url = http(text("HTTP/1.1 103 Early Hints~~".repeat(2000) + "HTTP/1.1 200 OK~~a"));
    assertThatThrownBy(() -> fetch(url)).hasMessageContaining("too large");
  }
}
