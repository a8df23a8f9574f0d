package dev.proxychain.testing.conformance;

import static dev.proxychain.testing.conformance.RefusalCases.change;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Unusual and broken spellings of a request that is otherwise authentic. */
interface SyntaxCases {
  Rig rig();

  static Stream<Named<UnaryOperator<TextRequest>>> spellings() {
    return Stream.of(
        change("header name in odd case", "Proxy-Authorization:", "pROXY-aUTHORIZATION:"),
        change("space before the colon", "Proxy-Authorization:", "Proxy-Authorization  :"),
        change("in Authorization", "Proxy-Authorization:", "Authorization:"),
        change("scheme in lower case", ": PC ", ": pc "),
        change("parameter name in upper case", "knock=", "KNOCK="),
        change("an unknown parameter", "knock=", "later=\"a, b\", knock="),
        change("space around the equals sign", "knock=", "knock = "),
        change("folded between parameters", "knock=", "\r\n\tknock="),
        change("a display name", "From: <", "From: \"A, <b>\" <"),
        change("a leading zero in CSeq", "CSeq: 1", "CSeq: 01"),
        change("host in upper case", "To: <sip:bob@example.com", "To: <sip:bob@EXAMPLE.com"),
        rewrite("unquoted values", "=\"([0-9a-f]+)\"", "=$1"),
        Named.of("hex in upper case", SyntaxCases::upperCaseHex),
        Named.of("compact names", SyntaxCases::compact));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  default void aLegalSpellingIsAdmittedAndRemoved(UnaryOperator<TextRequest> spelling) {
    Caller caller = rig().knownCaller();
    TextRequest request = spelling.apply(caller.opening(caller.request("MESSAGE")));

    assertThat(rig().assertForwarded(request).credentials()).isEmpty();
  }

  @Test
  default void credentialsMayBeFoldedAfterTheScheme() {
    Caller caller = rig().knownCaller();
    TextRequest request = caller.opening(caller.request("MESSAGE")).replace(": PC ", ": PC\r\n ");

    if (rig().has(StackLimit.MISREADS_FOLDED_SCHEME)) {
      rig().assertMalformed(request, StackLimit.MISREADS_FOLDED_SCHEME);
    } else {
      assertThat(rig().assertForwarded(request).credentials()).isEmpty();
    }
  }

  @Test
  default void digestIsReadInAnyCase() {
    Caller caller = rig().newCaller(Scheme.DIGEST);
    TextRequest request =
        caller
            .answered(caller.request("MESSAGE"))
            .replace("Proxy-Authorization: Digest ", "proxy-authorization: DIGEST ")
            .replace("response=", "\r\n Response=");

    assertThat(rig().assertForwarded(compact(request)).credentials()).isEmpty();
  }

  static Stream<Named<UnaryOperator<TextRequest>>> badValues() {
    return Stream.of(
        change("a long hmac", "hmac=\"", "hmac=\"00"),
        rewrite("a response that is not hex", "response=\"..", "response=\"zz"),
        rewrite("index 0", " i=\"\\d+", " i=\"0"),
        rewrite("an index out of range", " i=\"\\d+", " i=\"99999999999999999999"),
        change("no hmac", "hmac=", "other="),
        change("a long user name", "username=\"", "username=\"" + "u".repeat(300)),
        change("an oversized header", "knock=", "pad=\"" + "x".repeat(4200) + "\", knock="),
        rewrite("repeated credentials", "(Proxy-Authorization: .*\r\n)", "$1$1"),
        Named.of("too many credentials", SyntaxCases::withSixteenMoreCredentials));
  }

  @ParameterizedTest
  @MethodSource("badValues")
  default void aBadValueGets400AndSpendsNothing(UnaryOperator<TextRequest> damage) {
    Caller caller = rig().knownCaller();
    TextRequest genuine = caller.opening(caller.request("MESSAGE"));
    int counter = rig().counter(caller);

    rig().assertRejected(UdpPeer.withNewBranch(damage.apply(genuine)), 400);

    assertThat(rig().counter(caller)).isEqualTo(counter);
    rig().assertForwarded(genuine);
  }

  static Stream<Named<UnaryOperator<TextRequest>>> badSyntax() {
    return Stream.of(
        rewrite("an unterminated quote", "(hmac=\"\\w+)\"", "$1"),
        change("a parameter with no name", "knock=", "="),
        change("an unterminated From", "@example.com>;tag", "@example.com;tag"),
        rewrite("no From", "From: .*\r\n", ""));
  }

  @ParameterizedTest
  @MethodSource("badSyntax")
  default void badSyntaxGets400AndSpendsNothing(UnaryOperator<TextRequest> damage) {
    Caller caller = rig().knownCaller();
    TextRequest genuine = caller.opening(caller.request("MESSAGE"));
    int counter = rig().counter(caller);

    rig()
        .assertMalformed(
            UdpPeer.withNewBranch(damage.apply(genuine)), StackLimit.HIDES_MALFORMED_TEXT);

    assertThat(rig().counter(caller)).isEqualTo(counter);
    rig().assertForwarded(genuine);
  }

  static Stream<Named<UnaryOperator<TextRequest>>> repeats() {
    String from = "<sip:intruder@example.com>;tag=a1";
    return Stream.of(
        change("a parameter, before", "username=", "username=\"intruder\", username="),
        change("a parameter, after", "knock=", "username=\"intruder\", knock="),
        change("From, before", "From: ", "From: " + from + "\r\nFrom: "),
        Named.of("From, after", r -> r.with("From", from)),
        Named.of("a compact From", r -> r.with("f", from)),
        Named.of("To", r -> r.with("To", "<sip:intruder@example.com>")),
        Named.of("Call-ID", r -> r.with("Call-ID", "intruder")));
  }

  @ParameterizedTest
  @MethodSource("repeats")
  default void aRepeatNeverReachesTheNextHop(UnaryOperator<TextRequest> repeat) {
    Caller caller = rig().knownCaller();
    TextRequest request = repeat.apply(caller.opening(caller.request("MESSAGE")));
    int counter = rig().counter(caller);

    if (rig().has(StackLimit.COLLAPSES_REPEATS)) {
      boolean admitted = rig().phone.exchange(request, rig().server).status() == 200;
      assertThat(rig().counter(caller)).isEqualTo(admitted ? counter - 1 : counter);
    } else {
      rig().assertRejected(request, 400);
      assertThat(rig().counter(caller)).isEqualTo(counter);
    }
    assertThat(rig().callee.received(message -> message.text().contains("intruder"))).isEmpty();
  }

  private static Named<UnaryOperator<TextRequest>> rewrite(String name, String regex, String to) {
    return Named.of(
        name,
        request -> {
          assertThat(request.text()).containsPattern(regex);
          return new TextRequest(request.text().replaceAll(regex, to));
        });
  }

  private static TextRequest upperCaseHex(TextRequest request) {
    return new TextRequest(
        Pattern.compile("\"[0-9a-f]{16,}\"")
            .matcher(request.text())
            .replaceAll(hex -> hex.group().toUpperCase(Locale.ROOT)));
  }

  private static TextRequest compact(TextRequest request) {
    return request
        .replace("\nVia:", "\nv:")
        .replace("\nFrom:", "\nf:")
        .replace("\nTo:", "\nT:")
        .replace("\nCall-ID:", "\ni:")
        .replace("\nContact:", "\nm:")
        .replace("\nContent-Length:", "\nl:");
  }

  private static TextRequest withSixteenMoreCredentials(TextRequest request) {
    TextRequest result = request;
    for (int i = 0; i < 16; i++) {
      result = result.with("Proxy-Authorization", SchemeCases.foreign("realm" + i));
    }
    return result;
  }
}
