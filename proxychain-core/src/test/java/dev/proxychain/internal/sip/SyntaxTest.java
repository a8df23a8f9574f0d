package dev.proxychain.internal.sip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.testing.TextRequest;
import java.security.SecureRandom;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxTest {
  private interface Parser {
    Object parse(String text) throws MalformedException;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sip:a@h;tag=1 | sip:a@h | 1",
        "Alice B <sip:a@h;lr> ; TAG = x | sip:a@h;lr | x",
        "\"A \\\"<x>, ;tag=9\" <sip:a@h>;p=\"q;tag=8\" | sip:a@h | ''",
        "<sip:a,b@h?x=y>;tag=2 | sip:a,b@h?x=y | 2"
      })
  void nameAddress(String text, String uri, String tag) throws Exception {
    NameAddress address = NameAddress.parse(text);

    assertThat(address.uri()).isEqualTo(uri);
    assertThat(address.tag()).isEqualTo(tag);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "alice",
        "<sip:a@h",
        "\"open <sip:a@h>",
        "<sip:a@h> <sip:b@h>",
        "x\"<sip:a@h>\" <sip:b@h>",
        "<sip:a@h>, <sip:b@h>",
        "Alice sip:a@h",
        "<sip:a@h>junk",
        "<>"
      })
  void ambiguousAddressIsMalformed(String text) {
    assertThatExceptionOfType(MalformedException.class).isThrownBy(() -> NameAddress.parse(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sip:@h",
        "sip:a@b@h",
        "sip:a@",
        "sip:a@h:0",
        "sip:a@h:65536",
        "sip:a%4@h",
        "sip:a@h/x",
        "sip:a@[::1"
      })
  void ambiguousUriIsMalformed(String text) {
    assertThatExceptionOfType(MalformedException.class).isThrownBy(() -> SipUri.parse(text));
  }

  @Test
  void uriParts() throws Exception {
    SipUri uri = SipUri.parse("SIPS:%c3%a4?x:pw@[2001:DB8::1]:05061;lr;Transport=TLS?h=v");

    assertThat(uri)
        .isEqualTo(new SipUri("sips", "ä?x", "[2001:db8::1]", 5061, ";lr;Transport=TLS"));
    assertThat(uri.parameter("transport")).isEqualTo("TLS");
    assertThat(uri.parameter("lr")).isEmpty();
    assertThat(uri.parameter("l")).isNull();
  }

  @Test
  void writtenValueReadsBackAndCannotAddAHeader() throws Exception {
    String hostile = "a\\\", realm=\"b";

    assertThat(
            AuthHeader.parse(new AuthHeaderWriter("PC").quoted("username", hostile).toString())
                .text("username"))
        .isEqualTo(hostile);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new AuthHeaderWriter("PC").quoted("username", "a\r\nVia: x"));
  }

  @Test
  void responseTagIsRecognisedOnItsOwnAckOnly() {
    var tags = new ResponseTags(new SecureRandom());
    String tag = tags.tagFor(TextRequest.of("INVITE", "alice", "one"));
    TextRequest ack =
        TextRequest.of("ACK", "alice", "one")
            .replace(">\r\nCall-ID", ">;tag=" + tag + "\r\nCall-ID");

    assertThat(tags.isOwnAck(ack)).isTrue();
    assertThat(tags.isOwnAck(ack.replace("CSeq: 1", "CSeq: 2"))).isFalse();
    assertThat(tags.isOwnAck(ack.replace("ACK", "BYE"))).isFalse();
    assertThat(new ResponseTags(new SecureRandom()).isOwnAck(ack)).isFalse();
  }

  @Test
  void mutatedTextParsesOrIsMalformedAndNothingElse() {
    mutate("PC v=\"2\", username=\"a\\\"b\" , i=10,uri=sip:a@b", AuthHeader::parse);
    mutate("\"A, \\\"B\" <sip:a@h;x=1>;tag=1;p=\"q\"", text -> NameAddress.parse(text).tag());
    mutate(
        "sip:%41:p@[::1]:5060;lr;a=b?x=y",
        text -> String.valueOf(SipUri.parse(text).parameter("a")));
    mutate("sip:A@h;b;a?x;y", RequestBinding::canonicalUri);
  }

  private static void mutate(String valid, Parser parser) {
    String alphabet = "\"\\<>,;:=@%?[] \t\0aä9";
    var random = new Random(3261);
    int refused = 0;
    int runs = 10_000;
    for (int run = 0; run < runs; run++) {
      var text = new StringBuilder(valid);
      for (int edit = random.nextInt(4); edit >= 0; edit--) {
        int at = random.nextInt(text.length() + 1);
        text.replace(
            at,
            at + random.nextInt(6),
            random.nextBoolean() ? "" : "" + alphabet.charAt(random.nextInt(alphabet.length())));
      }
      try {
        parser.parse(text.toString());
      } catch (MalformedException expected) {
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, runs);
  }
}
