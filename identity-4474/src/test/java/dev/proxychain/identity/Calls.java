package dev.proxychain.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.Verdict;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;

/** Requests to sign, and assertions on what becomes of them. */
final class Calls {
  static final String SDP = "v=0\r\nc=IN IP4 127.0.0.1\r\nm=audio 49172 RTP/AVP 0\r\n";

  private static final AtomicInteger COUNT = new AtomicInteger();

  private Calls() {}

  /** Returns a new call from sip:alice@example.com to sip:bob@example.com. */
  static TextRequest invite() {
    return withBody(TextRequest.of("INVITE", "alice", "call-" + COUNT.incrementAndGet()), SDP);
  }

  static TextRequest inviteFrom(String uri) {
    return invite().replace("From: <sip:alice@example.com>", "From: <" + uri + ">");
  }

  /** Returns a new call from +12155551212 to +12155551213. */
  static TextRequest phoneCall() {
    return inviteFrom("sip:+12155551212@example.com;user=phone")
        .replace("To: <sip:bob@example.com>", "To: <tel:+12155551213>");
  }

  /** Returns a new call between two users of example.com, such as numbers. */
  static TextRequest between(String caller, String callee) {
    return inviteFrom("sip:" + caller + "@example.com").replace("sip:bob@", "sip:" + callee + "@");
  }

  /** Changes the Request-URI's user, and nothing else. */
  static TextRequest retargeted(TextRequest call, String user) {
    return call.replace("INVITE " + call.requestUri(), "INVITE sip:" + user + "@example.com");
  }

  static AuthenticatedUser authenticate(String name) {
    var server = Authenticator.builder().credentials(new TestIssuer().user(name, "secret")).build();
    ClientExchange exchange =
        ClientAuthenticator.builder(name, "example.com").password("secret").build().begin("hop");
    var arrival = Arrival.from(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5070));
    TextRequest unanswered = inviteFrom("sip:" + name + "@example.com");
    for (int round = 0; round < 3; round++) {
      TextRequest request = unanswered;
      for (Header header : exchange.credentials(unanswered)) {
        request = request.with(header.name(), header.value());
      }
      Verdict verdict = server.authenticate(request, arrival, Runnable::run).join();
      if (verdict instanceof Verdict.Accepted accepted) {
        return accepted.user();
      }
      exchange.onChallenge(((Verdict.Rejection) verdict).headers());
    }
    throw new AssertionError(name + " was not accepted");
  }

  static TextRequest withBody(TextRequest empty, String body) {
    return new TextRequest(empty.replace("Length: 0", "Length: " + body.length()).text() + body);
  }

  static TextRequest signed(IdentitySigner signer, TextRequest request) {
    return apply(signer.signWithoutAuthentication(request).join(), request);
  }

  static TextRequest apply(SigningResult result, TextRequest request) {
    assertThat(result).isInstanceOf(IdentityHeaders.class);
    TextRequest signed = request;
    for (Header header : ((IdentityHeaders) result).headers()) {
      signed = signed.with(header.name(), header.value());
    }
    return signed;
  }

  /** Returns the claims of an Identity header, with apostrophes for its quotes. */
  static String payloadOf(String identity) {
    byte[] json = Base64.getUrlDecoder().decode(identity.split("\\.", 3)[1]);
    return new String(json, UTF_8).replace('"', '\'');
  }

  static VerifiedIdentity verified(IdentityVerifier verifier, TextRequest request) {
    IdentityVerdict verdict = verifier.verify(request).join();
    assertThat(verdict).isInstanceOf(VerifiedIdentity.class);
    return (VerifiedIdentity) verdict;
  }

  static IdentityFailure refused(IdentityVerifier verifier, TextRequest request, Kind kind) {
    return failure(verifier.verify(request).join(), kind);
  }

  static IdentityFailure failure(Object outcome, Kind kind) {
    assertThat(outcome).isInstanceOf(IdentityFailure.class);
    assertThat(((IdentityFailure) outcome).kind()).as("%s", outcome).isEqualTo(kind);
    return (IdentityFailure) outcome;
  }
}
