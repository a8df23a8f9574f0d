package dev.proxychain.proxy.jain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.testing.TextRequest;
import gov.nist.javax.sip.message.SIPMessage;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageReaderTest {
  private static final TextRequest INVITE =
      TextRequest.of("INVITE", "alice", "id")
          .with("Route", "\"a\" <sip:a@[::1]:5;lr?x=y>, <tel:+1;b=c>");

  private static MessageReader.Read read(String text) {
    return MessageReader.read(ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "f: <sip:boss@example.com>|Repeated From header",
        "l: 0|Repeated Content-Length header",
        "Record-Route: nonsense|Malformed Record-Route header",
        "Via: SIP/2.0/UDP host (\\|Malformed Via header",
        "P-Asserted-Identity <sip:boss@example.com>|Malformed header name"
      })
  void ambiguousOrUnreadableHeaderIsAProblem(String line, String problem) {
    assertThat(read(INVITE.replace("CSeq", line + "\r\nCSeq").text()).problem()).isEqualTo(problem);
  }

  @Test
  void headerAfterABareCarriageReturnIsSeenAsOne() {
    SIPMessage message = read(INVITE.with("Subject", "x\rRemote-Party-ID: boss").text()).message();
    assertThat(Messages.headers(message, "Remote-Party-ID")).hasSize(1);
  }

  @Test
  void identifiersThatTablesKeepAreLimited() {
    for (String start : List.of("Call-ID: ", "z9hG4bK")) {
      assertThat(read(INVITE.replace(start, start + "x".repeat(1024)).text()).problem())
          .contains("too long");
    }
  }

  @Test
  void bodyIsExactlyAsLongAsDeclared() {
    String text = INVITE.replace("Length: 0", "Length: 3").text();
    assertThat(read(text + "abcdef").message().getRawContent()).asString().isEqualTo("abc");
    assertThat(read(text + "ab").problem()).isEqualTo("Body shorter than Content-Length");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n\r\n", "\n\n", "\r\n\n", "\n\r\n"})
  void bodyBeginsAfterTheFirstEmptyLine(String ending) {
    String head = INVITE.replace("Length: 0", "Length: 7").text().stripTrailing();
    MessageReader.Read read = read("\r\n\r\n" + head + ending + "\r\na\r\n\r\n");
    assertThat(read.problem()).isNull();
    assertThat(read.message().getRawContent()).asString().isEqualTo("\r\na\r\n\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n ", "\r\n\t", "\n \t "})
  void foldedHeaderIsOneLine(String fold) {
    SIPMessage message = read(INVITE.with("Subject", "one" + fold + "two").text()).message();
    assertThat(Wire.encode(message)).asString(UTF_8).contains("Subject: one two\r\n");
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damagedMessagesNeitherHangTheParserNorGainHeaders() {
    var random = new Random(3261);
    String damage = "\\\"()<>[]%;,:=@?/ \t\r\n\0é";
    int accepted = 0;
    for (int n = 0; n < 10_000; n++) {
      var text = new StringBuilder(INVITE.text());
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextBoolean() ? random.nextInt(text.length()) : endOfALine(text, random);
        text.insert(at, damage.charAt(random.nextInt(damage.length())));
      }
      MessageReader.Read first = read(text.toString());
      if (first.problem() == null) {
        accepted++;
        String sent = new String(Wire.encode(first.message()), UTF_8);
        assertThat(sent.lines().takeWhile(line -> !line.isEmpty()).skip(1))
            .as("%s", text)
            .allMatch(line -> first.message().hasHeader(line.substring(0, line.indexOf(':'))));
      }
    }
    assertThat(accepted).isBetween(100, 9900);
  }

  private static int endOfALine(StringBuilder text, Random random) {
    return Math.max(0, text.indexOf("\r\n", random.nextInt(text.length())));
  }
}
