package dev.proxychain.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Well-formed requests that must go nowhere. */
interface RefusalCases {
  Rig rig();

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void aWrongPasswordAndAnUnknownUserGetTheSameRefusal(Scheme scheme) {
    Caller mistaken = rig().caller(rig().newCaller(scheme).username(), "wrong", scheme);
    Caller stranger = rig().caller("stranger", Rig.PASSWORD, scheme);

    for (Caller caller : List.of(mistaken, stranger)) {
      WireMessage response = rig().assertRejected(firstWithCredentials(caller, scheme), 403);

      assertThat(response.text()).startsWith("SIP/2.0 403 Forbidden\r\n");
      assertThat(response.challenges()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void aReplayIsChallengedAgain(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    TextRequest request = caller.answered(caller.request("MESSAGE"));
    rig().assertForwarded(request);
    int counter = rig().counter(caller);

    WireMessage response = rig().assertRejected(UdpPeer.withNewBranch(request), 407);

    assertThat(response.header("Proxy-Authenticate"))
        .containsPattern(scheme == Scheme.DIGEST ? "(?i)stale=\"?true" : "^PC ");
    assertThat(rig().counter(caller)).isEqualTo(counter);
  }

  static Stream<Named<UnaryOperator<TextRequest>>> alterations() {
    return Stream.of(
        change("method", "MESSAGE", "OPTIONS"),
        change("Request-URI", "MESSAGE sip:bob@", "MESSAGE sip:eve@"),
        change("From", "From: <sip:user", "From: <sip:other"),
        change("From tag", "tag=a1", "tag=a2"),
        change("To", "To: <sip:bob@", "To: <sip:eve@"),
        change("Call-ID", "Call-ID: ", "Call-ID: x"),
        change("CSeq", "CSeq: 1 ", "CSeq: 2 "),
        change("Contact", "Contact: <sip:user", "Contact: <sip:eve"),
        change("body", "Pay 10", "Pay 99"),
        Named.of("a second Contact", r -> r.with("Contact", "<sip:eve@example.com>")),
        Named.of("a compact Contact", r -> r.with("m", "<sip:eve@example.com>")),
        Named.of("Expires", r -> r.with("Expires", "0")),
        Named.of("Refer-To", r -> r.with("Refer-To", "<sip:eve@example.com>")),
        Named.of("a compact Refer-To", r -> r.with("r", "<sip:eve@example.com>")),
        Named.of("hmac", r -> zeroed(r, "hmac")),
        Named.of("response", r -> zeroed(r, "response")));
  }

  @ParameterizedTest
  @MethodSource("alterations")
  default void anAlteredRequestIsRefusedAndSpendsNothing(UnaryOperator<TextRequest> alteration) {
    Caller caller = rig().knownCaller();
    TextRequest genuine = caller.opening(withBody(caller.request("MESSAGE")));
    int counter = rig().counter(caller);

    rig().assertRejected(UdpPeer.withNewBranch(alteration.apply(genuine)), 403);

    assertThat(rig().counter(caller)).isEqualTo(counter);
    rig().assertForwarded(genuine);
    assertThat(rig().counter(caller)).isEqualTo(counter - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"target", "response"})
  default void anAlteredDigestRequestIsRefusedAndKeepsItsNonceCount(String part) {
    Caller caller = rig().newCaller(Scheme.DIGEST);
    TextRequest genuine = caller.answered(caller.request("MESSAGE"));
    TextRequest altered =
        part.equals("target")
            ? genuine.replace("MESSAGE sip:bob@", "MESSAGE sip:eve@")
            : zeroed(genuine, part);

    rig().assertRejected(UdpPeer.withNewBranch(altered), 403);

    rig().assertForwarded(genuine);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void nobodySendsAsSomebodyElse(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);

    rig().assertRejected(caller.answered(rig().phone.request("MESSAGE", "boss")), 403);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void nobodyRegistersForSomebodyElse(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    TextRequest request =
        caller.request("REGISTER").replace("To: <sip:" + caller.username(), "To: <sip:boss");

    rig().assertRejected(caller.answered(request), 403);
  }

  @Test
  default void anAddressThatReadsInTwoWaysRegistersNobody() {
    Caller caller = rig().newCaller(Scheme.DIGEST);
    String own = "<sip:" + caller.username() + "@example.com>";
    String twoFaced = "a\\ <sip:boss@example.com>;p=\" " + own + ";q=\";r=\"\\\"\"";
    TextRequest request =
        caller.answered(caller.request("REGISTER")).replace("To: " + own, "To: " + twoFaced);
    rig().mustGoNowhere(request);

    assertThat(rig().phone.exchange(request, rig().server).status()).isIn(400, 403);
  }

  @Test
  default void anInventedToTagExemptsNothing() {
    TextRequest request =
        rig()
            .phone
            .request("MESSAGE", "anyone")
            .replace("To: <sip:bob@example.com>", "To: <sip:bob@example.com>;tag=invented");
    rig().mustGoNowhere(request);

    assertThat(rig().phone.exchange(request, rig().server).status()).isIn(403, 407, 481);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void withTheIssuerDownOnlyCachedUsersAreServed(Scheme scheme) {
    Caller cached = rig().knownCaller();
    Caller uncached = rig().newCaller(scheme);
    rig().issuer.down(true);

    WireMessage response = rig().assertRejected(firstWithCredentials(uncached, scheme), 503);

    assertThat(response.header("Retry-After")).matches("[1-9][0-9]*");
    rig().assertForwarded(cached.opening(cached.request("MESSAGE")));
  }

  /** Returns the first request that makes the server look the user up. */
  static TextRequest firstWithCredentials(Caller caller, Scheme scheme) {
    TextRequest request = caller.request("MESSAGE");
    return scheme == Scheme.DIGEST ? caller.answered(request) : caller.opening(request);
  }

  static TextRequest withBody(TextRequest request) {
    return request.replace(
        "Content-Length: 0\r\n\r\n",
        "Content-Type: text/plain;charset=UTF-8\r\nContent-Length: 12\r\n\r\nPay 10 €\r\n");
  }

  static Named<UnaryOperator<TextRequest>> change(String name, String from, String to) {
    return Named.of(name, request -> request.replace(from, to));
  }

  private static TextRequest zeroed(TextRequest request, String parameter) {
    return new TextRequest(
        request.text().replaceFirst(parameter + "=\"\\w+", parameter + "=\"" + "0".repeat(32)));
  }
}
