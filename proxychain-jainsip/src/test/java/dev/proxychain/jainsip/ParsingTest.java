package dev.proxychain.jainsip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.jainsip.header.PcAnswerHeader;
import dev.proxychain.jainsip.header.PcChallengeHeader;
import dev.proxychain.jainsip.header.PcHelloHeader;
import dev.proxychain.jainsip.internal.AuthHeaderParser;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.internal.StrictMessageParser;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.TextRequest;
import gov.nist.javax.sip.header.HeaderFactoryImpl;
import gov.nist.javax.sip.header.ProxyAuthorization;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.io.IOException;
import java.io.InputStreamReader;
import java.text.ParseException;
import java.util.HexFormat;
import java.util.List;
import javax.sip.header.Header;
import javax.sip.header.ProxyAuthenticateHeader;
import javax.sip.header.ProxyAuthorizationHeader;
import javax.sip.message.Request;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsingTest {
  private static final TextRequest MESSAGE = TextRequest.of("MESSAGE", "alice", "one");
  private static JsonObject vectors;

  @BeforeAll
  static void load() throws IOException {
    AuthHeaderParser.install();
    try (var json =
        new InputStreamReader(ParsingTest.class.getResourceAsStream("/proxychain.json"), UTF_8)) {
      vectors = JsonParser.parseReader(json).getAsJsonObject().getAsJsonObject("version2");
    }
  }

  @Test
  void theVectorsRequestsKeepTheirBindingThroughBothParsersAndASecondTrip() throws Exception {
    assertThat(vectors.getAsJsonArray("answers")).hasSizeGreaterThan(1);
    for (JsonElement element : vectors.getAsJsonArray("answers")) {
      JsonObject vector = element.getAsJsonObject();
      for (StringMsgParser parser : List.of(new StringMsgParser(), new StrictMessageParser())) {
        byte[] wire = vector.get("request").getAsString().getBytes(UTF_8);
        for (int trip = 0; trip < 2; trip++) {
          var request = (SIPRequest) parser.parseSIPMessage(wire, true, false, null);
          assertThat(HexFormat.of().formatHex(RequestBinding.of(new JainRequest(request))))
              .isEqualTo(vector.get("D").getAsString());
          assertThat(new JainRequest(request).defect()).isNull();
          wire = request.encodeAsBytes("UDP");
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Authorization", "Proxy-Authorization"})
  void hellosAndAnswersAreTyped(String name) throws ParseException {
    String answerText =
        vectors.getAsJsonArray("answers").get(0).getAsJsonObject().get("answer").getAsString();

    var hello = (PcHelloHeader) roundTrip(name, vectors.get("hello").getAsString());
    var answer = (PcAnswerHeader) roundTrip(name, answerText);

    assertThat(hello).isNotInstanceOf(PcAnswerHeader.class);
    assertThat(hello.getUsername()).isEqualTo("alice");
    assertThat(hello.getNap()).isEqualTo("303132333435363738393a3b3c3d3e3f");
    assertThat(hello.getKnock()).isEqualTo("2664e23aee3f39715844a88926dd7f97");
    assertThat(answer.getNp()).isEqualTo("2021222324252627");
    assertThat(answer.getIndex()).isEqualTo(10);
    assertThat(answer.getResponse()).isEqualTo("cff28fa5d71bb3c0604f157d70481c8a");
    assertThat(answer.getHmac()).isEqualTo("2a359f499d0aca86b0f7efc08ac77431");
    assertThat(answer instanceof ProxyAuthorizationHeader).isEqualTo(name.startsWith("Proxy"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"WWW-Authenticate", "Proxy-Authenticate"})
  void challengesAreTyped(String name) throws ParseException {
    var challenge = (PcChallengeHeader) roundTrip(name, vectors.get("challenge").getAsString());

    assertThat(challenge.getRealm()).isEqualTo("example.com");
    assertThat(challenge.getProxy()).isEqualTo("east");
    assertThat(challenge.getNda()).isEqualTo(vectors.get("nda").getAsString());
    assertThat(challenge.getLength()).isEqualTo(10);
    assertThat(challenge.getExpiry()).isEqualTo(4_102_444_800L);
    assertThat(challenge.getNp()).isEqualTo("2021222324252627");
    assertThat(challenge.getIndex()).isEqualTo(10);
    assertThat(challenge.getHmac()).isEqualTo("ae2e9e653554fa23fcbc4add341aeebc");
    assertThat(challenge instanceof ProxyAuthenticateHeader).isEqualTo(name.startsWith("Proxy"));
  }

  @Test
  void aPcHeaderThatIsNotWholeIsNotTyped() throws ParseException {
    assertThat(roundTrip("Authorization", "PC v=\"2\", username=\"alice\", i=\"x\""))
        .isNotInstanceOf(PcHelloHeader.class);
  }

  @Test
  void digestStaysJainSipsOwnTypeEvenWhereItsParserGivesUp() throws ParseException {
    var header =
        (ProxyAuthorization)
            new HeaderFactoryImpl()
                .createHeader(
                    "Proxy-Authorization", "Digest username=\"a\\\"b\", uri=sip:b@c, nc=0000000a");

    assertThat(header).isExactlyInstanceOf(ProxyAuthorization.class);
    assertThat(header.getNonceCount()).isEqualTo(10);
    header.setRealm("edited");
    assertThat(header.getHeaderValue())
        .isEqualTo("Digest username=\"a\\\"b\",uri=\"sip:b@c\",nc=0000000a,realm=\"edited\"");
  }

  @Test
  void headersOfEveryClassShareOneRequestAndSurviveCopying() throws ParseException {
    List<String> values =
        List.of(
            vectors.get("hello").getAsString().replace(", ", ","),
            "Bearer mF_9.B5f-4/1JqM==",
            "Digest realm=\"other\",nc=00000001",
            "Digest realm=\"a\", realm=\"b",
            "");
    TextRequest text = MESSAGE;
    for (String value : values) {
      text = text.with("Proxy-Authorization", value);
    }

    Request copy = (Request) TestStack.parse(text.text()).clone();

    assertThat(new TextRequest(copy.toString()).headers("Proxy-Authorization")).isEqualTo(values);
  }

  @Test
  void aContactThatOnlyJainSipCannotReadIsADefect() throws ParseException {
    SIPRequest request = TestStack.parse(MESSAGE.text());
    request.addHeader("X-Other");
    assertThat(new JainRequest(request).defect()).isNull();

    request.addHeader("m: <sip:alice@host");

    assertThat(new JainRequest(request).defect().reason()).isEqualTo("Malformed Contact header");
  }

  @Test
  void theStrictParserUnfoldsHeadersAndLeavesTheBodyAlone() throws ParseException {
    String text =
        MESSAGE.with("Subject", "one\r\n two\n\tthree").replace("Length: 0", "Length: 5").text();

    var request =
        (SIPRequest)
            new StrictMessageParser()
                .parseSIPMessage((text + "a\r\n b").getBytes(UTF_8), true, false, null);

    assertThat(new JainRequest(request).headers("Subject")).containsExactly("one two\tthree");
    assertThat(request.getRawContent()).asString(UTF_8).isEqualTo("a\r\n b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Via", "v"})
  void aViaThatEndsInAnEscapeIsRefused(String name) {
    assertThatExceptionOfType(ParseException.class)
        .isThrownBy(() -> StringMsgParser.parseSIPHeader(name + ": SIP/2.0/UDP host (\\"))
        .withMessageContaining("backslash");
  }

  private static Header roundTrip(String name, String value) throws ParseException {
    Header header = TestStack.parse(MESSAGE.with(name, value).text()).getHeader(name);
    assertThat(((SIPHeader) header).getHeaderValue()).isEqualTo(value.replace(", ", ","));
    return header;
  }
}
