package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.ResponseTags;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SipMessageTest {
  private static final String VIA = "SIP/2.0/UDP 192.0.2.1;branch=z9hG4bK1";
  private static final String INVITE =
      """
      INVITE sip:bob@example.com SIP/2.0\r
      Via: SIP/2.0/UDP 192.0.2.1;branch=z9hG4bK1\r
      From: "Alice" <sip:alice@example.com>;tag=1\r
      To: <sip:bob@example.com>\r
      Call-ID: call\r
      CSeq: 7 INVITE\r
      Content-Length: 4\r
      \r
      body""";

  private static SipMessage read(String text) throws MalformedException {
    // What follows it in the array is room for edits, and no part of it.
    return SipMessage.parse((text + "\r\n\r\npad").getBytes(ISO_8859_1), text.length());
  }

  private static SipRequest request(String text) throws MalformedException {
    return (SipRequest) read(text);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  static Stream<Arguments> ambiguities() {
    return Stream.of(
        arguments("To:", "f: <sip:eve@example.com>\r\nTo:", "Repeated From header"),
        arguments("To:", "I: other\r\nTo:", "Repeated Call-ID header"),
        arguments("To:", "l: 4\r\nTo:", "Repeated Content-Length header"),
        arguments("To:", "c: a/b\r\nContent-Type: c/d\r\nTo:", "Repeated Content-Type header"),
        arguments("To:", "X:", "Missing To header"),
        arguments("Length: 4", "Length: 5", "Body shorter than Content-Length"),
        arguments("Length: 4", "Length: 4294967300", "Body shorter than Content-Length"),
        arguments("Length: 4", "Length: -4", "Content-Length is not a number"),
        arguments("Length: 4", "Length: 0, 4", "Content-Length is not a number"),
        arguments("call\r\n", "call\ni: other\n", "Repeated Call-ID header"),
        arguments("To:", "X: a\rb\r\nTo:", "Malformed header name"),
        arguments("To:", "X: a\\\0b\r\nTo:", "Control character in a header"),
        arguments("To:", "X: \"a\\\rb\"\r\nTo:", "Malformed header name"),
        arguments("To:", "X: a\r\r\nTo:", "Control character in a header"),
        arguments("To:", "X Y: a\r\nTo:", "Malformed header name"),
        arguments("To:", "X\r\n Y: a\r\nTo:", "Malformed header name"),
        arguments("Via:", " X: a\r\nVia:", "Malformed first line"),
        arguments("To:", "X: a\r\n".repeat(256) + "To:", "Too many headers"),
        arguments("\r\n\r\nbody", "\r\n", "No empty line after the headers"),
        arguments("bK1", "bK1;BRANCH=z9hG4bK2", "Repeated branch parameter"),
        arguments("call", "c".repeat(1025), "Call-ID or branch too long"),
        arguments("call", "ca ll", "Malformed Call-ID or branch"),
        arguments("7 INV", "4294967303 INV", "Malformed CSeq header"),
        arguments("7 INV", "7 BYE INV", "Malformed CSeq header"),
        arguments("\"Alice\"", "Al\\", "Ambiguous From header"),
        arguments("INVITE sip:bob", "INVITE sip: bob", "Malformed first line"),
        arguments("INVITE sip:bob", "INVITE sip:\0bob", "Malformed first line"),
        arguments("com SIP/2.0", "com SIP/3.0", "Malformed first line"));
  }

  @ParameterizedTest
  @MethodSource
  void ambiguities(String sound, String unsound, String problem) throws MalformedException {
    assertThat(read(INVITE).problem()).isNull();
    assertThat(read(INVITE.replace(sound, unsound)).problem()).isEqualTo(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"Zoë\"", "\"a\\\0\\\"b\"", "Al\r\n\tIce"})
  void anOddDisplayNameIsKeptAsItCame(String name) throws MalformedException {
    String text = INVITE.replace("\"Alice\"", name);

    assertThat(read(text).problem()).isNull();
    assertThat(text(read(text).encode())).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SIP/2.0/UDP",
        "192.0.2.1",
        "SIP/2.0/UDP a b",
        "SIP/2.0/UDP a:0",
        VIA + ";x=\"a"
      })
  void withoutAReadableViaItCannotBeAnswered(String via) {
    assertThatThrownBy(() -> read(INVITE.replace(VIA, via))).isInstanceOf(MalformedException.class);
  }

  @Test
  void theBodyEndsWhereContentLengthSaysOrElseWithTheDatagram() throws MalformedException {
    assertThat(text(read("\r\n" + INVITE + "BYE sip:more").encode())).isEqualTo(INVITE);
    assertThat(text(read(INVITE.replace("Content-Length: 4\r\n", "")).encode())).isEqualTo(INVITE);
  }

  @Test
  void stampReplacesWhatTheSenderClaimedInTheFirstValueOnly() throws MalformedException {
    String second = "SIP/2.0/UDP b;rport;received=192.0.2.9";
    String first = "SIP / 2.0 / TLS\r\n [::1] : 5061 ; RECEIVED = x;rport=1;alias;branch = z9";
    SipRequest request = request(INVITE.replace("Via: " + VIA, "v:" + first + "," + second));

    request.stamp("192.0.2.2", 40_000);

    assertThat(request.via())
        .extracting(Via::host, Via::port, Via::branch, Via::hasRport, Via::hasAlias)
        .containsExactly("[::1]", 5061, "z9", true, true);
    assertThat(request.headers("Via"))
        .singleElement()
        .asString()
        .endsWith("5061;rport=40000;alias;branch = z9;received=192.0.2.2, " + second);
  }

  @Test
  void editsOfACopyLeaveTheOriginalAlone() throws MalformedException {
    SipRequest original = request(INVITE);
    SipRequest copy = original.copy();

    copy.requestUri("sip:carol@example.com");
    copy.prepend("Via", "SIP/2.0/UDP proxy");
    copy.replace("To", "<sip:carol@example.com>");

    assertThat(text(copy.encode()))
        .isEqualTo(
            INVITE.replace("bob", "carol").replace("Via: ", "Via: SIP/2.0/UDP proxy\r\nVia: "));
    assertThat(text(original.encode())).isEqualTo(INVITE);
    assertThatThrownBy(() -> copy.prepend("X", "a\r\nY: b")).isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> copy.requestUri("sip:a\r\nY")).isInstanceOf(MalformedException.class);
  }

  @Test
  void aRefusalRepeatsNoLineThatCouldBeReadAsTwo() throws MalformedException {
    SipRequest request = request(INVITE.replace("call\r\n", "call\rEvil: 1\r\n"));

    String response =
        text(request.response(400, "Bad", List.of(), new ResponseTags(new SecureRandom())));

    assertThat(response)
        .startsWith("SIP/2.0 400 Bad\r\nVia: " + VIA + "\r\n")
        .containsPattern("\r\nTo: <sip:bob@example.com>;tag=\\w{16}\r\nCall-ID: call\r\nCSeq")
        .doesNotContain("Evil")
        .endsWith("Content-Length: 0\r\n\r\n");
  }

  @Test
  void aResponseLosesOnlyTheFirstValueOfAViaList() throws MalformedException {
    String ok = INVITE.replace("INVITE sip:bob@example.com SIP/2.0", "SIP/2.0 200");
    var response = (SipResponse) read(ok.replace(VIA, "SIP/2.0/UDP proxy;x=\"a,b\" , " + VIA));

    assertThat(response.hasSecondVia()).isTrue();
    response.removeTopVia();

    assertThat(text(response.encode())).isEqualTo(ok);
    assertThat(response.status()).isEqualTo(200);
    assertThat(response.sequenceMethod()).isEqualTo("INVITE");
    assertThat(read(ok.replace(" 200", " 2000")).problem()).isEqualTo("Malformed first line");
  }
}
