package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.Passport;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.proxy.identity.EmergencyCalls;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.service.ApiForm;
import dev.proxychain.proxy.service.IdentityService;
import dev.proxychain.proxy.service.IdentityService.Listen;
import dev.proxychain.proxy.service.Roles;
import dev.proxychain.proxy.transport.TlsFiles;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The service on loopback, as an SBC sees it. Every certificate comes from memory. */
class IdentityServiceTest {
  private static final TestDomain DOMAIN = new TestDomain("example.com", Clock.systemUTC());
  private static final HttpClient PLAIN =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String CALLER = "12025550100";
  private static final String CALLEE = "12025550199";
  private static final String PASSED = "TN-Validation-Passed";

  @TempDir Path directory;

  private final MeterRegistry metrics = new SimpleMeterRegistry();
  private final UdpPeer sbc = new UdpPeer();
  private final CompletableFuture<byte[]> slowChain = new CompletableFuture<>();
  private List<String> trusted = List.of("127.0.0.1");
  private List<String> signedFor = List.of();
  private List<String> gateways = List.of();
  private List<ApiForm> forms = List.of(ApiForm.values());
  private IdentityPolicy policy = IdentityPolicy.markOnly();
  private boolean sendsUnsigned;
  private HttpClient client = PLAIN;
  private TlsFiles tls;
  private IdentityService service;

  @AfterEach
  void stop() throws IOException {
    slowChain.cancel(false);
    sbc.close();
    service.close();
  }

  private void start() throws IOException {
    var signer = DOMAIN.signer(IdentityAlgorithm.ES256).attestation(Attestation.A).build();
    var rules =
        new SigningFilter.Settings(
            signedFor,
            gateways,
            () -> Origination.of(Attestation.C),
            sendsUnsigned,
            EmergencyCalls.STANDARD);
    var verifier = DOMAIN.verifier().shakenRules().certificates(url -> slowChain).build();
    service =
        IdentityService.start(
            new IdentityService.Settings(
                Stream.of(tls == null ? "http" : "https", "udp", "tcp")
                    .map(scheme -> Listen.parse(scheme + "://127.0.0.1:0"))
                    .toList(),
                trusted,
                tls,
                forms,
                2,
                4),
            new Roles(
                new Roles.Signing(signer, rules),
                new Roles.Verifying(verifier, policy, EmergencyCalls.STANDARD)),
            metrics);
  }

  private HttpRequest.Builder to(String step) {
    return HttpRequest.newBuilder(URI.create(service.listeners().get(0) + "/stir/v1/" + step))
        .header("Content-Type", "application/json");
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    return client.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }

  private HttpResponse<String> post(String step, String body) {
    return send(to(step).POST(BodyPublishers.ofString(body)));
  }

  /** Returns the member at a path of names and indexes, or null. */
  private static String at(HttpResponse<String> response, String path) {
    JsonElement found = JsonParser.parseString(response.body());
    for (String name : path.split("\\.", -1)) {
      if (found != null) {
        found =
            found.isJsonArray()
                ? found.getAsJsonArray().get(Integer.parseInt(name))
                : found.getAsJsonObject().get(name);
      }
    }
    return found == null ? null : found.getAsString();
  }

  private static String signing(String attestation) {
    return """
        {"signingRequest":{"attest":"%s","orig":{"tn":"%s"},"dest":{"tn":["%s"]},"iat":%d,"origid":"id-1"}}"""
        .formatted(attestation, CALLER, CALLEE, Instant.now().getEpochSecond());
  }

  private static String verification(String name, String identity) {
    return """
        {"verificationRequest":{"from":{"tn":"%s"},"to":{"tn":["%s"]},"time":%d,"%s":%s}}"""
        .formatted(
            CALLER, CALLEE, Instant.now().getEpochSecond(), name, new JsonPrimitive(identity));
  }

  private String identity(String attestation) {
    return at(post("signing", signing(attestation)), "signingResponse.identity");
  }

  private static String slowIdentity() {
    var key =
        SigningKey.of(
            IdentityAlgorithm.ES256, DOMAIN.ec.key(), URI.create("https://slow.invalid/a"));
    var passport = Passport.shaken(CALLER, List.of(CALLEE), Origination.of(Attestation.A));
    return ((IdentityHeaders)
            IdentitySigner.builder(key).executor(Runnable::run).build().sign(passport).join())
        .identity();
  }

  @Test
  void theAtisFormSignsAndVerifies() throws IOException {
    start();
    String request = verification("identity", identity("A"));
    assertThat(post("verification", request).body())
        .isEqualTo(
            "{\"verificationResponse\":{\"verstat\":\""
                + PASSED
                + "\",\"attest\":\"A\",\"origid\":\"id-1\"}}");
    assertThat(at(post("verification", request), "verificationResponse.verstat")).isEqualTo(PASSED);

    var forged = post("verification", request.replace(CALLER, "12025550101"));
    assertThat(forged.statusCode()).isEqualTo(200);
    assertThat(at(forged, "verificationResponse.verstat")).isEqualTo("TN-Validation-Failed");
    assertThat(at(forged, "verificationResponse.reasoncode")).isEqualTo("438");
    var late = post("verification", request.replaceFirst("\"time\":\\d+", "\"time\":1"));
    assertThat(at(late, "verificationResponse.reasontext")).isEqualTo("Stale Date");
    var partial = post("verification", verification("identity", identity("B")));
    assertThat(at(partial, "verificationResponse.verstat")).isEqualTo("No-TN-Validation");
    assertThat(at(partial, "verificationResponse.attest")).isEqualTo("B");
    assertThat(
            at(
                post("verification", verification("identity", "")),
                "verificationResponse.reasoncode"))
        .isEqualTo("428");
  }

  @Test
  void the3gppFormSignsAndVerifiesADiversion() throws IOException {
    forms = List.of(ApiForm.THREE_GPP);
    start();
    var signed = post("signing", signing("A").replace("\"iat\"", "\"requestId\":\"7\",\"iat\""));
    assertThat(at(signed, "signingResponse.identity")).isNull();
    assertThat(at(signed, "signingResponse.requestId")).isEqualTo("7");
    String diverting =
        signing("A")
            .replace(CALLEE, "12025550177")
            .replace("\"attest\":\"A\"", "\"ppt\":\"div\",\"div\":{\"tn\":\"" + CALLEE + "\"}");
    String div = at(post("signing", diverting), "signingResponse.identityHeader");
    String forwarded =
        verification("identityHeader", at(signed, "signingResponse.identityHeader"))
            .replace("\"time\"", "\"dest\":{\"tn\":\"12025550177\"},\"time\"");

    var refused = post("verification", forwarded);
    assertThat(at(refused, "verificationResponse.verifyResults.0.verifyResult.reasonCode"))
        .isEqualTo("438");
    var passed =
        post(
            "verification",
            forwarded.replace(
                "\"time\"", "\"identityHeaders\":[" + new JsonPrimitive(div) + "],\"time\""));
    assertThat(at(passed, "verificationResponse.verstatValue")).isEqualTo(PASSED);
    assertThat(at(passed, "verificationResponse.divResult.0.div.tn")).isEqualTo(CALLEE);
    assertThat(at(passed, "verificationResponse.verifyResults.0.verifyResult.validClaims.attest"))
        .isEqualTo("A");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .*            |                 | 400 | SVC4000
          }}$           | }               | 400 | SVC4006
          }}$           | }}{}            | 400 | SVC4006
          signingReq    | otherReq        | 400 | SVC4001
          "attest":"A", |                 | 400 | SVC4001
          "A"           | "D"             | 400 | SVC4005
          12025550100   | alice           | 400 | SVC4005
          12025550100   | sip:a@b.example | 400 | SVC4005
          "12025550199" |                 | 400 | SVC4005
          "iat":\\d+    | "iat":1         | 400 | SVC4005
          "iat":\\d+    | "iat":1e99      | 400 | SVC4005
          id-1          | a\\\\r\\\\nb    | 400 | SVC4005
          "attest"      | "ppt":"x","a"   | 400 | SVC4005
          """)
  void badInputGetsBothFormsErrors(String pattern, String replacement, int status, String id)
      throws IOException {
    start();
    var answer =
        post("signing", signing("A").replaceFirst(pattern, replacement == null ? "" : replacement));
    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(at(answer, "requestError.serviceException.messageId")).isEqualTo(id);
    assertThat(at(answer, "error")).isNotBlank().doesNotContain("%");
  }

  @Test
  void aVerificationGetsTheErrorOfItsOwnForm() throws IOException {
    start();
    assertThat(
            post("verification", verification("identityHeader", "x").replace("from", "form"))
                .body())
        .isEqualTo("{\"error\":\"Missing mandatory parameter 'from'\"}");
    var atis = post("verification", verification("identity", "x").replace("from", "form"));
    assertThat(at(atis, "requestError.serviceException.variables.0")).isEqualTo("from");
    assertThat(at(atis, "error")).isNull();
  }

  @Test
  void wrongHttpGetsItsStatus() throws IOException {
    start();
    var body = BodyPublishers.ofString(signing("A"));
    assertThat(post("other", "{}").statusCode()).isEqualTo(404);
    assertThat(at(send(to("signing").GET()), "requestError.policyException.messageId"))
        .isEqualTo("POL4050");
    assertThat(send(to("signing").setHeader("Content-Type", "text/plain").POST(body)).statusCode())
        .isEqualTo(415);
    assertThat(send(to("signing").header("Accept", "text/html").POST(body)).statusCode())
        .isEqualTo(406);
    assertThat(send(to("signing").header("Origin", "https://a.example").POST(body)).statusCode())
        .isEqualTo(403);
    assertThat(post("signing", " ".repeat(100_000) + signing("A")).statusCode()).isEqualTo(413);
    assertThat(post("signing", "[".repeat(30_000)).statusCode()).isEqualTo(400);
    assertThat(
            send(to("signing").header("X-RequestID", "a1").POST(body))
                .headers()
                .firstValue("X-RequestID"))
        .hasValue("a1");
    assertThat(statusesOf(connect("not HTTP\r\n\r\n"))).containsExactly("400");
  }

  @Test
  void aCallerThatIsNotTrustedGetsNothing() throws IOException {
    trusted = List.of("127.0.0.2");
    start();
    assertThat(post("signing", signing("A")).statusCode()).isEqualTo(403);
    assertThat(post("verification", verification("identity", "x")).statusCode()).isEqualTo(403);
    assertThat(redirect(invite()).status()).isEqualTo(403);
    assertThat(metrics.counter("proxychain.identity.strangers").count()).isEqualTo(3);
  }

  @Test
  void aClientCertificateMustBearATrustedNameFromOurAuthority() throws Exception {
    Instant now = Instant.now();
    TestAuthority web = DOMAIN.root.issue("127.0.0.1", TestDomain.keys("RSA-2048"), now);
    tls =
        new TlsFiles(
            Files.writeString(directory.resolve("web.pem"), web.chainPem()),
            Files.writeString(directory.resolve("web.key"), web.keyPem()),
            Files.writeString(directory.resolve("ca.pem"), DOMAIN.root.chainPem()),
            false);
    trusted = List.of("sbc.example");
    start();
    var keys = TestDomain.keys("RSA-2048");
    assertThat(statusFor(DOMAIN.root.issue("sbc.example", keys, now))).isEqualTo(200);
    assertThat(statusFor(DOMAIN.root.issue("other.example", keys, now))).isEqualTo(403);
    assertThat(statusFor(TestAuthority.root("Test root", now).issue("sbc.example", keys, now)))
        .isEqualTo(403);
    assertThat(statusFor(null)).isEqualTo(403);
  }

  private int statusFor(TestAuthority shown) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        shown == null ? null : WebTls.keyManagers(shown.key(), shown.chain()),
        WebTls.trustManagers(DOMAIN.root.chain()),
        null);
    client = HttpClient.newBuilder().sslContext(context).build();
    return post("signing", signing("A")).statusCode();
  }

  @Test
  void onlyThoseNamedGetSignaturesAndAGatewayOnlyC() throws IOException {
    trusted = List.of("127.0.0.0/24");
    signedFor = List.of("127.0.0.2");
    start();
    assertThat(post("signing", signing("A")).statusCode()).isEqualTo(403);
    assertThat(redirect(invite()).headers("Identity")).isEmpty();
    assertThat(redirect(choosing("sign", invite())).status()).isEqualTo(403);
    service.close();

    gateways = List.of("127.0.0.1");
    start();
    for (String identity : List.of(identity("A"), redirect(invite()).header("Identity"))) {
      assertThat(
              at(
                  post("verification", verification("identity", identity)),
                  "verificationResponse.attest"))
          .isEqualTo("C");
    }
  }

  private Socket connect(String text) throws IOException {
    return connect(0, text);
  }

  private Socket connect(int listener, String text) throws IOException {
    InetSocketAddress address = service.listeners().get(listener).address();
    var socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static String raw(String step, String body, String connection) {
    return "POST /stir/v1/%s HTTP/1.1\r\nHost: a\r\nConnection: %s\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(step, connection, body.length(), body);
  }

  private static List<String> statusesOf(Socket socket) throws IOException {
    try (socket) {
      String answers = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return Pattern.compile("(?<=HTTP/1.1 )\\d{3}")
          .matcher(answers)
          .results()
          .map(MatchResult::group)
          .toList();
    }
  }

  private void awaitBacklog(int verifications) {
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(
            () ->
                metrics
                        .get("proxychain.identity.backlog")
                        .tag("step", "verification")
                        .gauge()
                        .value()
                    == verifications);
  }

  @Test
  void aFullBacklogShedsItsOwnKindAndAnswersKeepTheirOrder() throws IOException {
    start();
    String slow = verification("identity", slowIdentity());
    Socket waiting =
        connect(raw("verification", slow, "keep-alive").repeat(4) + raw("signing", "{}", "close"));
    awaitBacklog(3);
    var shed = post("verification", slow);
    assertThat(shed.statusCode()).isEqualTo(503);
    assertThat(shed.headers().firstValue("Retry-After")).isPresent();
    assertThat(redirect(invite().with("Identity", slowIdentity())).status()).isEqualTo(503);
    assertThat(post("signing", signing("A")).statusCode()).isEqualTo(200);

    slowChain.complete(DOMAIN.ec.chainPem().getBytes(UTF_8));
    assertThat(statusesOf(waiting)).containsExactly("200", "200", "200", "503", "400");
    awaitBacklog(0);
    assertThat(at(post("verification", slow), "verificationResponse.verstat")).isEqualTo(PASSED);
  }

  @Test
  void aClientThatHasClosedItsHalfStillGetsItsAnswer() throws IOException {
    start();
    Socket finished = connect(raw("signing", signing("A"), "keep-alive"));
    finished.shutdownOutput();
    assertThat(statusesOf(finished)).containsExactly("200");
  }

  @Test
  void aCallerThatIsNoLongerTrustedLosesItsOpenConnection() throws IOException {
    start();
    assertThat(post("signing", signing("A")).statusCode()).isEqualTo(200);
    service.trust(List.of("127.0.0.2"));
    assertThat(post("signing", signing("A")).statusCode()).isEqualTo(403);
  }

  @Test
  void aRedirectGoesOverTcpToo() throws IOException {
    start();
    try (Socket trunk = connect(2, invite().replace("SIP/2.0/UDP", "SIP/2.0/TCP").text())) {
      var answer = new BufferedReader(new InputStreamReader(trunk.getInputStream(), UTF_8));
      assertThat(answer.lines().takeWhile(line -> !line.isEmpty()))
          .startsWith("SIP/2.0 302 Moved Temporarily")
          .anyMatch(line -> line.startsWith("Identity: "));
    }
  }

  @Test
  void aStopAnswersWhatItHasTaken() throws IOException {
    start();
    Socket waiting =
        connect(raw("verification", verification("identity", slowIdentity()), "keep-alive"));
    awaitBacklog(1);
    var stopped =
        CompletableFuture.runAsync(() -> assertThatCode(service::close).doesNotThrowAnyException());
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> redirect(sbc.request("OPTIONS", "sbc")).status() == 503);
    slowChain.complete(DOMAIN.ec.chainPem().getBytes(UTF_8));
    assertThat(statusesOf(waiting)).containsExactly("200");
    stopped.join();
  }

  private TextRequest invite() {
    return sbc.request("INVITE", "+" + CALLER).replace("bob@", "+" + CALLEE + "@");
  }

  private static TextRequest choosing(String step, TextRequest invite) {
    return invite.replace("example.com SIP/2.0", "example.com;stir=" + step + " SIP/2.0");
  }

  private WireMessage redirect(TextRequest request) {
    return sbc.exchange(request, service.listeners().get(1).address());
  }

  @Test
  void aRedirectSignsWhatIsUnsignedAndVerifiesWhatIsSigned() throws IOException {
    start();
    WireMessage signed = redirect(invite());
    assertThat(signed.status()).isEqualTo(302);
    assertThat(signed.header("Contact")).isEqualTo("<sip:+" + CALLEE + "@example.com>");
    assertThat(signed.headers("Content-Length")).containsExactly("0");

    WireMessage verified = redirect(invite().with("Identity", signed.header("Identity")));
    assertThat(verified.header("P-Asserted-Identity")).contains(CALLER, "verstat=" + PASSED);
    assertThat(verified.header("Attestation-Info")).isEqualTo("A");
    WireMessage forged =
        redirect(
            invite()
                .with("Identity", signed.header("Identity"))
                .with("P-Asserted-Identity", "<tel:+12025550101;verstat=" + PASSED + ">"));
    assertThat(forged.headers("P-Asserted-Identity"))
        .containsExactly("<tel:+12025550101;verstat=TN-Validation-Failed>");
    assertThat(forged.header("Reason")).startsWith("STIR;cause=438");
  }

  @Test
  void anUnsignedCallThatIsToBeVerifiedIsNotSigned() throws IOException {
    start();
    WireMessage answer = redirect(choosing("verify", invite()));
    assertThat(answer.headers("Identity")).isEmpty();
    assertThat(answer.header("P-Asserted-Identity")).contains("verstat=No-TN-Validation");
    assertThat(answer.header("Contact")).doesNotContain("stir");
    assertThat(redirect(sbc.request("REGISTER", "sbc")).status()).isEqualTo(405);
    assertThat(redirect(sbc.request("OPTIONS", "sbc")).status()).isEqualTo(200);
  }

  @Test
  void aCallerCannotOverrideTheChoiceOfItsSbc() throws IOException {
    start();
    for (TextRequest inbound :
        List.of(
            choosing("verify", invite().replace(CALLEE + "@", CALLEE + ";stir=sign@")),
            choosing("sign;stir=verify", invite()),
            choosing("verify;stir=sign", invite()))) {
      WireMessage answer = redirect(inbound);
      assertThat(answer.headers("Identity")).isEmpty();
      assertThat(answer.header("P-Asserted-Identity")).contains("verstat=No-TN-Validation");
    }
    TextRequest outbound = invite().replace(CALLEE + "@", CALLEE + ";stir=verify@");
    assertThat(redirect(choosing("sign", outbound)).headers("Identity")).hasSize(1);
  }

  @Test
  void thePolicyRefusesAllButEmergencyCalls() throws IOException {
    policy = IdentityPolicy.require().deny(List.of("spc:1234"));
    start();
    assertThat(redirect(choosing("verify", invite())).status()).isEqualTo(428);
    assertThat(redirect(choosing("verify", invite().replace("+" + CALLEE, "911"))).status())
        .isEqualTo(302);
    var denied = post("verification", verification("identity", identity("A")));
    assertThat(at(denied, "verificationResponse.verstat")).isEqualTo("TN-Validation-Failed");
    assertThat(at(denied, "verificationResponse.reasontext")).isEqualTo("Caller Blocked");
  }

  @Test
  void aCallThatCannotBeSignedGoesUnsignedOnlyByChoice() throws IOException {
    String longAgo = "Thu, 01 Jan 2015 00:00:00 GMT";
    start();
    assertThat(redirect(invite().with("Date", longAgo)).status()).isEqualTo(403);
    service.close();
    sendsUnsigned = true;
    start();
    WireMessage answer = redirect(invite().with("Date", longAgo));
    assertThat(answer.status()).isEqualTo(302);
    assertThat(answer.headers("Identity")).isEmpty();
  }
}
