package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sloppy messages get through, in a form that the next hop can read in only one way. */
class SloppyMessageTest {
  private static final TextRequest INVITE =
      TextRequest.of("INVITE", "alice", "id")
          .with("Route", "\"a\" <sip:a@[::1]:5;lr?x=y>, <tel:+1;b=c>");

  private static SipRequest read(String text) throws MalformedException {
    return (SipRequest) SipMessage.parse(text.getBytes(ISO_8859_1));
  }

  private static String forwarded(String text) throws MalformedException {
    SipRequest request = read(text);
    assertThat(request.problem()).isNull();
    assertThat(List.of(request.from(), request.to())).noneMatch(at -> at.uri().isEmpty());
    return new String(request.encode(), ISO_8859_1);
  }

  static Stream<Arguments> isForwardedInItsNormalForm() {
    return Stream.of(
        arguments("\r\n", "\n", "\r\n"),
        arguments("70\r\n", "70\n", "70\r\n"),
        arguments("70\r\n", "70\r", "70\r\n"),
        arguments("70\r\n", "70\r\n \t\r\n", "70 \r\n"),
        arguments("Max-Forwards:", "Max-Forwards\r\n :", "Max-Forwards :"),
        arguments("70\r\n", "70\0\r\n", "70\r\n"),
        arguments("From: ", "From: Smith, Al; Jr ", "From: \"Smith, Al; Jr\" "),
        arguments("<sip:bob@example.com>", "sip:+1;npdi@a;x=1", "<sip:+1;npdi@a>;x=1"),
        arguments("CSeq: 1 ", "CSeq: 1\n \t ", "CSeq: 1 "),
        arguments("INVITE sip", " \r\n INVITE  sip", "INVITE sip"),
        arguments("com SIP/2.0", "com\tSIP/2.0 ", "com SIP/2.0"),
        arguments("sip:alice@127", "sip:älice@127", "sip:?lice@127"),
        arguments("sip:alice@example", "sip:älice@example", "sip:?lice@example"),
        arguments("INVITE sip:bob", "INVITE sip:böb", "INVITE sip:b?b"),
        arguments("tag=a1", "tag=ä", "tag=?"),
        arguments("Call-ID: id", "Call-ID: ïd", "Call-ID: ?d"),
        arguments("bKid", "bKid;x=ä", "bKid;x=?"));
  }

  @ParameterizedTest
  @MethodSource
  void isForwardedInItsNormalForm(String usual, String sloppy, String normal)
      throws MalformedException {
    assertThat(forwarded(INVITE.replace(usual, sloppy).text()))
        .isEqualTo(INVITE.replace(usual, normal).text());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c: a/b\r\nContent-Type: a/b",
        "m: <sip:DOMAIN\\alice@host>",
        "Record-Route: nonsense"
      })
  void oddityThatHidesNothingPassesAsItIs(String lines) throws MalformedException {
    String text = INVITE.replace("CSeq", lines + "\r\nCSeq").text();

    assertThat(forwarded(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sip:boss@a, <sip:al@a>",
        "<sip:boss@a>, <sip:al@a>",
        "\"Boss\", Al <sip:al@a>",
        "sip:boss@a,sip:al@a",
        "sip:boss;x@a;y@b"
      })
  void twoAddressesAreNotMadeIntoOne(String from) throws MalformedException {
    SipRequest request = read(INVITE.replace("<sip:alice@example.com>", from).text());

    assertThatThrownBy(request::from).isInstanceOf(MalformedException.class);
  }

  @Test
  void headerAfterABareCarriageReturnIsSeenAsOne() throws MalformedException {
    SipRequest request = read(INVITE.with("Subject", "x\rRemote-Party-ID: boss").text());

    assertThat(request.headers("Remote-Party-ID")).containsExactly("boss");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n\r\n", "\n\n", "\r\n\n", "\n\r\n"})
  void bodyBeginsAfterTheFirstEmptyLine(String ending) throws MalformedException {
    String head = INVITE.replace("Length: 0", "Length: 7").text().stripTrailing();

    assertThat(forwarded("\r\n\r\n" + head + ending + "\r\na\r\n\r\n"))
        .isEqualTo(head + "\r\n\r\n\r\na\r\n\r\n");
  }

  @Test
  void damagedMessagesGainNoHeaderThatWeHaveNotSeen() {
    var random = new Random(3261);
    String damage = "\\\"()<>[]%;,:=@?/ \t\r\n\0é";
    int accepted = 0;
    for (int n = 0; n < 10_000; n++) {
      var text = new StringBuilder(INVITE.text());
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextBoolean() ? random.nextInt(text.length()) : endOfALine(text, random);
        text.insert(at, damage.charAt(random.nextInt(damage.length())));
      }
      SipRequest request = soundRequest(text.toString());
      if (request != null) {
        accepted++;
        String sent = new String(request.encode(), ISO_8859_1).replaceAll("\r\n[ \t]", " ");
        assertThat(sent.lines().takeWhile(line -> !line.isEmpty()).skip(1))
            .as("%s", text)
            .allMatch(
                line -> !request.headers(line.substring(0, line.indexOf(':')).trim()).isEmpty());
      }
    }
    assertThat(accepted).isBetween(100, 9900);
  }

  private static SipRequest soundRequest(String text) {
    try {
      return SipMessage.parse(text.getBytes(ISO_8859_1)) instanceof SipRequest request
              && request.problem() == null
          ? request
          : null;
    } catch (MalformedException dropped) {
      return null;
    }
  }

  private static int endOfALine(StringBuilder text, Random random) {
    return Math.max(0, text.indexOf("\r\n", random.nextInt(text.length())));
  }
}
