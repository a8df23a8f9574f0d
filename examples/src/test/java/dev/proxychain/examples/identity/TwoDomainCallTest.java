package dev.proxychain.examples.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Authenticator;
import dev.proxychain.Scheme;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/**
 * The testbed of Rebahi et al.: Alice's proxy authenticates her and signs, and Bob's proxy fetches
 * the certificate and verifies. Both are set up by the options of {@code run}. A wire between them
 * can change a request in flight.
 */
class TwoDomainCallTest {
  private static final String BOB = "bob@example.org";
  private static final String SDP = "v=0\r\nm=audio 49172 RTP/AVP 0\r\n";
  private static final String RFC_4474 = "--identity-alg ecc-sha256 ";

  @TempDir static Path directory;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final MeterRegistry metrics = new SimpleMeterRegistry();
  private final UdpPeer alicesPhone = own(new UdpPeer());
  private final UdpPeer bobsPhone = own(new UdpPeer());
  private final UdpPeer wire = own(new UdpPeer());
  private volatile UnaryOperator<String> inFlight = UnaryOperator.identity();
  private boolean stateless;
  private SipProxy signing;
  private SipProxy verifying;
  private Caller alice;

  @BeforeAll
  static void makeAuthority() {
    Invocation.of(directory, "test-ca --out ~ --domain example.com --domain 127.0.0.1").succeeded();
  }

  @AfterEach
  void stop() throws Exception {
    while (!parts.isEmpty()) {
      parts.pop().close();
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private RequestFilter filter(String options) throws IOException {
    var identity = new IdentityOptions();
    new CommandLine(identity)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(InetSocketAddress.class, HostPort::parse)
        .parseArgs(Invocation.arguments(directory, options));
    return identity.start(parts::push, metrics);
  }

  /** Returns a proxy whose own users are at this phone: as its upstream, if it has no registrar. */
  private ProxyBuilder proxy(UdpPeer phone, RequestFilter filter) {
    var proxy = SipProxy.builder().listen("udp://127.0.0.1:0").stateless(stateless).filter(filter);
    // The mock peers expect no probes.
    proxy.probeInterval(Duration.ofHours(1));
    return stateless ? proxy.upstream("udp://" + phone.hostPort()) : proxy;
  }

  private void start(String signingOptions, String verifyingOptions) throws IOException {
    String web = "127.0.0.1:" + Programs.freePort();
    String signs =
        "--identity-key ~/example.com-ec.key --identity-cert ~/example.com-ec.pem"
            + " --identity-cert-url https://WEB/ec.pem --identity-serve WEB"
            + " --identity-serve-cert ~/127.0.0.1-ec.pem --identity-serve-key ~/127.0.0.1-ec.key ";
    var users = new TestIssuer().user("alice", "secret", "tel:+12155551212");
    signing =
        own(
            proxy(own(new UdpPeer()), filter((signs + signingOptions).replace("WEB", web)))
                .authentication(Authenticator.builder().credentials(users))
                .route("example.org", "udp://" + wire.hostPort())
                .start());
    String verifies =
        "--identity-trust ~/ca.pem --identity-fetch-from 127.0.0.1 --identity-fetch-ca ~/ca.pem"
            + " --identity-fetch-timeout 4500 --identity-verify ";
    verifying =
        own(
            proxy(bobsPhone, filter(verifies + verifyingOptions))
                .withoutAuthentication("example.org")
                .start());
    wire.onMessage(this::carry);
    bobsPhone.onMessage(
        message -> {
          if (message.status() == 0 && !message.isRequest("ACK")) {
            bobsPhone.respond(message, 200);
          }
        });
    var register = bobsPhone.request("REGISTER", "bob").replace("example.com", "example.org");
    assertThat(bobsPhone.exchange(register, verifying.address()).status()).isEqualTo(200);
    alice = new Caller(alicesPhone, signing.address(), "alice", "secret", Scheme.PROXYCHAIN);
  }

  /** Passes messages between the proxies, adding rport so that responses come back this way. */
  private void carry(WireMessage message) {
    boolean outbound = message.source().equals(signing.address());
    String text = message.isRequest("INVITE") ? inFlight.apply(message.text()) : message.text();
    if (outbound) {
      wire.send(text.replaceFirst(";branch=", ";rport;branch="), verifying.address());
    } else {
      wire.send(text, signing.address());
    }
  }

  private TextRequest invite(UdpPeer from) {
    TextRequest empty = from.request("INVITE", "alice").replace("bob@example.com", BOB);
    String length = "Content-Type: application/sdp\r\nContent-Length: " + SDP.length();
    return new TextRequest(empty.replace("Content-Length: 0", length).text() + SDP);
  }

  private WireMessage call() {
    return alice.complete(invite(alicesPhone));
  }

  private WireMessage ringing() {
    return bobsPhone.take(message -> message.isRequest("INVITE"));
  }

  private double count(String step, String outcome) {
    return metrics.counter("proxychain.identity." + step, "outcome", outcome).count();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCallGoesThroughAndChangingAnySignedFieldGets438(boolean stateless) throws IOException {
    this.stateless = stateless;
    start(RFC_4474, "require");
    TextRequest invite = invite(alicesPhone);
    WireMessage answer = alice.complete(invite);
    assertThat(answer.status()).isEqualTo(200);
    assertThat(ringing().header("Identity-Info")).endsWith("/ec.pem>;alg=ecc-sha256");
    alicesPhone.send(Dialogs.fromCaller("ACK", 2, invite, answer).text(), signing.address());
    bobsPhone.take(message -> message.isRequest("ACK"));
    assertThat(alice.complete(Dialogs.fromCaller("BYE", 3, invite, answer)).status())
        .isEqualTo(200);

    Map<String, UnaryOperator<String>> changes =
        Map.of(
            "From", text -> text.replace("From: <sip:alice@", "From: <sip:carol@"),
            "To", text -> text.replace("To: <sip:bob@", "To: <sip:eve@"),
            "Call-ID", text -> text.replace("Call-ID: ", "Call-ID: x"),
            "CSeq", text -> text.replace("CSeq: ", "CSeq: 1"),
            "Date",
                text -> text.replaceFirst("\\d GMT", text.contains("0 GMT") ? "1 GMT" : "0 GMT"),
            "Contact", text -> text.replace("Contact: <sip:alice@", "Contact: <sip:eve@"),
            "body", text -> text.replace("m=audio 49172", "m=audio 49174"));
    changes.forEach(
        (field, change) -> {
          inFlight = change;
          // Alice has a chain by now, so her first transmission is authenticated.
          TextRequest changed = alice.opening(invite(alicesPhone));
          alicesPhone.send(changed.text(), signing.address());
          // On the wire, since a response with another Call-ID or CSeq cannot reach Alice.
          WireMessage response =
              wire.take(message -> message.status() >= 200 && message.answers(changed));
          assertThat(response.status()).as(field).isEqualTo(438);
        });
    assertThat(bobsPhone.received(message -> message.isRequest("INVITE")))
        .allMatch(message -> message.header("Call-ID").equals(answer.header("Call-ID")));
    assertThat(count("verification", "verified")).isEqualTo(1);
    assertThat(alicesPhone.exchange(invite(alicesPhone), verifying.address()).status())
        .isEqualTo(428);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void shakenMarksAGenuineNumberAndAForgedOneDifferently(boolean stateless) throws IOException {
    this.stateless = stateless;
    start("--identity-attest A", "verstat");
    UnaryOperator<TextRequest> numbered =
        call -> call.replace("<sip:alice@example.com>", "<tel:+12155551212>");
    assertThat(alice.complete(numbered.apply(invite(alicesPhone))).status()).isEqualTo(200);
    assertThat(ringing().header("From"))
        .startsWith("<tel:+12155551212;verstat=TN-Validation-Passed>");

    inFlight =
        text -> text.replace("<tel:+12155551212", "<tel:+12155550000;verstat=TN-Validation-Passed");
    alice.complete(numbered.apply(invite(alicesPhone)));
    assertThat(
            bobsPhone
                .take(message -> message.header("From").contains("+12155550000"))
                .header("From"))
        .startsWith("<tel:+12155550000;verstat=TN-Validation-Failed>");
  }

  @ParameterizedTest
  @ValueSource(strings = {RFC_4474, ""})
  void theSignerFallsBackToRsaSha1(String first) throws IOException {
    start(
        first
            + "--identity-fallback-key ~/example.com-rsa.key --identity-fallback-cert"
            + " ~/example.com-rsa.pem --identity-fallback-cert-url https://WEB/rsa.der",
        "require --identity-accept rsa-sha1");
    assertThat(call().status()).isEqualTo(200);
    WireMessage received = ringing();
    assertThat(received.headers("Identity")).hasSize(1);
    assertThat(received.header("Identity-Info")).endsWith("/rsa.der>;alg=rsa-sha1");

    inFlight = text -> text.replace("alg=rsa-sha1", "alg=unknown");
    assertThat(call().text()).startsWith("SIP/2.0 437 Signature Algorithm Not Supported");
    assertThat(count("signing", "signed_again")).isEqualTo(2);
  }

  @Test
  void theOptionsForCarriersTakeEffect() throws IOException {
    start(
        "--identity-attest A --identity-on-failure unsigned",
        "verstat --identity-shaken-rules --identity-country US");
    Supplier<TextRequest> numbered =
        () -> invite(alicesPhone).replace("<sip:alice@example.com>", "<tel:+12155551212>");
    inFlight = text -> text.replace("From: <tel:+1215", "From: <tel:215");
    alice.complete(numbered.get());
    assertThat(ringing().header("From"))
        .startsWith("<tel:2155551212;verstat=TN-Validation-Passed>");

    alice.complete(numbered.get().with("Date", "Mon, 01 Jan 2001 00:00:00 GMT"));
    assertThat(
            bobsPhone.take(message -> message.header("Date").contains("2001")).headers("Identity"))
        .isEmpty();
  }

  @Test
  void aCompactPassportIsSentInFullAfter438() throws IOException {
    start("--identity-compact", "require");
    inFlight = text -> text.replace("Date: ", "X-Date: ");
    assertThat(call().status()).isEqualTo(200);
    assertThat(ringing().header("Identity")).startsWith("eyJ");
  }

  @ParameterizedTest
  @CsvSource({
    "require --identity-accept rsa-sha1, 437",
    "verstat --identity-deny example.com, 403",
    "reject --identity-allow example.net, 403",
    "'reject --identity-allow example.net,example.com', 200"
  })
  void theVerifiersOptionsDecide(String options, int status) throws IOException {
    start(RFC_4474, options);
    assertThat(call().status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, 1", "192.0.2.1, 0"})
  void aTrustedPeerIsSignedForOnlyIfNamed(String named, int signatures) throws IOException {
    RequestFilter filter =
        filter(
            "--identity-key ~/example.com-ec.key --identity-cert ~/example.com-ec.pem"
                + " --identity-cert-url https://example.com/c --identity-verify verstat"
                + " --identity-trust ~/ca.pem --identity-sign-for "
                + named);
    ProxyBuilder edge =
        proxy(bobsPhone, filter).withoutAuthentication("example.com").trust("127.0.0.1");
    SipProxy proxy = own(edge.route("example.org", "udp://" + wire.hostPort()).start());
    alicesPhone.send(invite(alicesPhone).text(), proxy.address());
    assertThat(wire.take(message -> message.isRequest("INVITE")).headers("Identity"))
        .hasSize(signatures);
  }

  @ParameterizedTest
  @CsvSource({
    "--identity-key ~/example.com-ec.key, Give all three",
    "--identity-attest A, need --identity-key",
    "--identity-on-failure unsigned, need --identity-key",
    "--identity-gateway 192.0.2.1, needs --identity-attest",
    "--identity-shaken-rules, need --identity-verify",
    "--identity-assert-forwarded, needs --identity-key and --identity-verify",
    "--identity-verify reject --identity-trust ~/ca.pem --identity-emergency police, is not a number",
    "--identity-verify reject --identity-priority-from example.com, is named as spc:CODE",
    "--identity-deny example.com, need --identity-verify",
    "--identity-verify require, needs --identity-trust",
    "--identity-verify maybe, 'takes require, reject or verstat'",
    "--identity-verify reject --identity-pin ~/ca.pem, is not URL=PEM",
    "--identity-verify reject --identity-trust ~/ca.pem --identity-fetch-from a.example, not by name"
  })
  void incompleteOptionsAreRefused(String options, String why) {
    assertThatThrownBy(() -> filter(options))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(why);
  }

  @Test
  void aWebCertificateWithAnotherKeyIsRefused() {
    String options =
        "--identity-key ~/example.com-ec.key --identity-cert ~/example.com-ec.pem"
            + " --identity-cert-url https://127.0.0.1/c --identity-serve 127.0.0.1:0"
            + " --identity-serve-cert ~/127.0.0.1-ec.pem --identity-serve-key ~/example.com-ec.key";
    assertThatThrownBy(() -> filter(options))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("example.com-ec.key is the key of the first certificate");
  }
}
