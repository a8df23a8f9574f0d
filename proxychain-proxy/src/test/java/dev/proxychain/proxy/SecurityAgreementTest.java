package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.DigestAlgorithm;
import dev.proxychain.Scheme;
import dev.proxychain.proxy.routing.SecurityAgreement.Policy;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** RFC 3329. The digests are worked out here from its text, and not by the library. */
class SecurityAgreementTest {
  private static final String DIGEST = "digest;q=0.1;d-alg=MD5;d-qop=auth";
  private static final String LIST = "tls;q=0.2," + DIGEST;

  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private final UdpPeer pbx = lab.peer();
  private final UdpPeer alice = lab.peer();
  private TestAuthority authority;

  private ProxyBuilder settings() throws Exception {
    authority = new TestAuthority();
    pbx.onMessage(message -> pbx.respond(message, 200));
    return lab.settings()
        .authentication(
            Authenticator.builder()
                .credentials(new TestIssuer().user("alice", Lab.PASSWORD))
                .digestAlgorithms(DigestAlgorithm.MD5, DigestAlgorithm.SHA_256))
        .listen("tls://127.0.0.1:0")
        .tls(authority.filesFor("sip.example.com", folder, false));
  }

  private static TextRequest tagged(TextRequest request) {
    return request.with("Require", "sec-agree").with("Proxy-Require", "Sec-Agree");
  }

  private WireMessage send(TextRequest request) {
    return alice.exchange(request, lab.address());
  }

  private static String hex(String algorithm, String text) throws Exception {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
  }

  /** Returns a request from a phone that was shown {@code seen}, and mirrors {@code mirrored}. */
  private TextRequest digested(
      String method, String algorithm, String qop, String seen, String mirrored) throws Exception {
    TextRequest request = tagged(alice.request(method, "alice")).with("Security-Client", "digest");
    String challenge = send(request).challenges().get(algorithm.equals("MD5") ? 0 : 1).value();
    String nonce = challenge.replaceAll(".*nonce=\"([^\"]+)\".*", "$1");
    String start =
        hex(algorithm, "alice:example.com:" + Lab.PASSWORD)
            + (":" + nonce + (qop.isEmpty() ? ":" : ":00000001:c:" + qop + ":"));
    String a2 = method + ":" + request.requestUri();
    String response = hex(algorithm, start + hex(algorithm, a2));
    String proof = hex(algorithm, start + hex(algorithm, a2 + ":Security-Server: " + seen));
    String credentials =
        "Digest username=\"alice\", realm=\"example.com\", nonce=\"%s\", uri=\"%s\", response=\"%s\", algorithm=%s"
            .formatted(nonce, request.requestUri(), response, algorithm);
    return Dialogs.retry(request)
        .with(
            "Proxy-Authorization",
            credentials + (qop.isEmpty() ? "" : ", nc=00000001, cnonce=\"c\", qop=" + qop))
        .with("Security-Verify", mirrored.replace("PROOF", "d-ver=\"" + proof + "\""));
  }

  private static void assertAsksForAgreement(WireMessage response, int status) {
    assertThat(response.status()).isEqualTo(status);
    assertThat(response.headers("Security-Server")).containsExactly(LIST);
    assertThat(response.challenges()).isNotEmpty();
  }

  @Test
  void listIsTheSameWhateverTheClientOffers() throws Exception {
    lab.start(settings());
    TextRequest options = alice.request("OPTIONS", "alice").replace("S sip:bob@", "S sip:");

    assertAsksForAgreement(send(tagged(options).with("Security-Client", "ipsec-ike")), 494);
    assertAsksForAgreement(
        send(alice.request("INVITE", "alice").with("Require", "sec-agree")), 494);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void agreedRequestGoesOnWithNoTraceOfTheAgreement(boolean stateless) throws Exception {
    lab.start(settings().stateless(stateless).upstream(Lab.url(pbx)));
    String respelled = "TLS ; q=0.2 , digest;PROOF;d-qop=auth;D-ALG=md5;q=0.1";
    TextRequest invite =
        digested("INVITE", "MD5", "auth", LIST, respelled).with("Require", "100rel");

    assertThat(send(invite).status()).isEqualTo(200);

    WireMessage delivered = pbx.take(message -> message.isCopyOf(invite));
    assertThat(delivered.headers("Require")).containsExactly("100rel");
    assertThat(delivered.text()).doesNotContain("Proxy-Require", "Security-");
  }

  @Test
  void registrarTakesTheTagAndOtherTagsAreStillRefused() throws Exception {
    lab.start(settings());
    String mirrored = LIST + ";PROOF";

    assertThat(send(digested("REGISTER", "MD5", "auth", LIST, mirrored)).status()).isEqualTo(200);
    for (String header : List.of("Require", "Proxy-Require")) {
      WireMessage refusal =
          send(digested("REGISTER", "MD5", "auth", LIST, mirrored).with(header, "x"));
      assertThat(refusal.header("Unsupported")).isEqualTo("x");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        // Stripped on the way to the phone, and then also put back on the way to the proxy.
        "MD5|auth|" + DIGEST + "|" + DIGEST + ";PROOF",
        "MD5|auth|" + DIGEST + "|" + LIST + ";PROOF",
        "MD5|auth|" + LIST + "|" + LIST,
        "MD5|auth|" + LIST + "|" + LIST + ";d-ver=\"\"",
        "MD5|auth|" + LIST + "|" + DIGEST + ";PROOF,tls;q=0.2",
        "MD5|auth|" + LIST + "|tls;q=0.01," + DIGEST + ";PROOF",
        "MD5|auth|" + LIST + "|" + LIST + ";PROOF;\"",
        "MD5|''|" + LIST + "|" + LIST + ";PROOF",
        "SHA-256|auth|" + LIST + "|" + LIST + ";PROOF"
      })
  void alteredListOrAnotherDigestGets494EvenWhenRetransmitted(
      String algorithm, String qop, String seen, String mirrored) throws Exception {
    lab.start(settings().upstream(Lab.url(pbx)));
    TextRequest message = digested("MESSAGE", algorithm, qop, seen, mirrored);

    assertAsksForAgreement(send(message), 494);
    assertAsksForAgreement(send(message), 494);
    assertThat(pbx.received(any -> true)).isEmpty();
  }

  @Test
  void digestIsCheckedForASenderWhoNeedsNoCredentialsToo() throws Exception {
    lab.start(settings().trust("127.0.0.1").upstream(Lab.url(pbx)));

    assertAsksForAgreement(send(digested("MESSAGE", "MD5", "auth", DIGEST, LIST + ";PROOF")), 494);
    assertThat(send(digested("MESSAGE", "MD5", "auth", LIST, LIST + ";PROOF")).status())
        .isEqualTo(200);
  }

  @Test
  void proxychainDoesNotStandInForTheAgreedDigest() throws Exception {
    lab.start(settings());
    var caller = new Caller(alice, lab.address(), "alice", Lab.PASSWORD, Scheme.PROXYCHAIN);
    TextRequest register =
        tagged(caller.request("REGISTER")).with("Security-Verify", LIST + ";d-ver=\"0\"");

    assertAsksForAgreement(send(caller.answered(register)), 494);
  }

  @Test
  void overTlsTheMirroredListIsEnoughAndAPhoneNeedNotAgree() throws Exception {
    lab.start(settings().securityAgreement(Policy.REQUIRE));
    InetSocketAddress tls = lab.lastListener();
    NatPhone phone =
        lab.phone(
            "alice",
            authority.context().getSocketFactory().createSocket(tls.getAddress(), tls.getPort()));

    assertAsksForAgreement(phone.exchange(tagged(phone.request("REGISTER"))), 494);
    assertAsksForAgreement(
        phone.exchange(phone.request("REGISTER").with("Security-Verify", "tls;q=0.2")), 494);
    TextRequest intact =
        tagged(phone.request("REGISTER"))
            .with("Security-Verify", "tls;q=0.2")
            .with("Security-Verify", DIGEST);
    assertThat(phone.complete(intact).status()).isEqualTo(200);
    phone.registered();
  }

  @Test
  void requiredAgreementIsDemandedOfPhonesAndNotOfPeers() throws Exception {
    lab.start(settings().securityAgreement(Policy.REQUIRE).upstream(Lab.url(pbx)));

    WireMessage unaware = send(alice.request("INVITE", "alice"));
    assertAsksForAgreement(unaware, 421);
    assertThat(unaware.header("Require")).isEqualTo("sec-agree");
    assertAsksForAgreement(
        send(alice.request("INVITE", "alice").with("Supported", "sec-agree")), 494);
    TextRequest relayed =
        alice.request("INVITE", "alice").with("Via", "SIP/2.0/UDP a.test;branch=1");
    assertThat(send(relayed).status()).isEqualTo(502);
    pbx.onMessage(message -> {});
    assertThat(pbx.exchange(pbx.request("MESSAGE", "100"), lab.address()).status()).isEqualTo(404);
  }

  @Test
  void withoutTheExtensionItsTagIsUnknown() throws Exception {
    lab.start(settings().securityAgreement(Policy.OFF));

    assertThat(send(tagged(alice.request("INVITE", "alice"))).status()).isEqualTo(420);
  }
}
