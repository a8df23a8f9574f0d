package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.RequestView;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.parser.ParseExceptionListener;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.nio.ByteBuffer;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The proxy's parser against JAIN-SIP's, as a next hop that reads the bytes for itself. */
class ParserAgreementTest {
  private static final int ROUNDS = 20_000;
  private static final String TROUBLE = "\r\n\t \0\"\\<>,;:=@?%";

  private final Random random = new Random(4475);
  private final RequestSpeller speller = new RequestSpeller(random);

  @Test
  void everySpellingHasTheSameBindingAndIsWrittenBackUnchanged() throws Exception {
    for (int n = 0; n < ROUNDS; n++) {
      String text = speller.next();
      SipRequest ours = byUs(text);

      assertThat(RequestBinding.of(ours)).as(text).isEqualTo(RequestBinding.of(byJainSip(ours)));
      assertThat(ours.encode()).isEqualTo(text.getBytes(UTF_8));
    }
  }

  @Test
  void aDamagedRequestIsRefusedByOneOfThemOrMeansTheSame() throws MalformedException {
    int compared = 0;
    for (int n = 0; n < ROUNDS; n++) {
      var text = new StringBuilder(speller.next());
      text.insert(random.nextInt(text.length()), TROUBLE.charAt(random.nextInt(TROUBLE.length())));
      List<Object> ours;
      RequestView theirs;
      try {
        SipRequest request = byUs(text.toString());
        ours = meaning(request);
        theirs = byJainSip(request);
      } catch (MalformedException | ParseException refused) {
        continue;
      }
      compared++;
      assertThat(meaning(theirs)).as(text.toString()).isEqualTo(ours);
    }
    assertThat(compared).isGreaterThan(ROUNDS / 10);
  }

  /** What the binding covers, less the URI parameters: JAIN-SIP drops an empty one. */
  private static List<Object> meaning(RequestView request) throws MalformedException {
    List<Object> fields = new ArrayList<>();
    fields.add(List.of(request.method(), destination(request.requestUri())));
    fields.add(List.of(RequestFields.callId(request), RequestFields.sequenceNumber(request)));
    for (String name : List.of("From", "To", "Contact", "Refer-To")) {
      for (NameAddress address : NameAddress.parseAll(request.headers(name))) {
        fields.add(List.of(name, destination(address.uri()), address.tag()));
      }
    }
    for (String expires : request.headers("Expires")) {
      fields.add(Syntax.number(expires, "Expires"));
    }
    fields.add(ByteBuffer.wrap(request.body()));
    return fields;
  }

  private static Object destination(String text) throws MalformedException {
    SipUri uri = SipUri.parse(text);
    return uri.isSip() || uri.scheme().equals("tel")
        ? List.of(uri.scheme(), uri.user(), uri.host(), uri.port())
        : uri.scheme();
  }

  private static SipRequest byUs(String text) throws MalformedException {
    var request = (SipRequest) SipMessage.parse(text.getBytes(UTF_8));
    if (request.problem() != null) {
      throw new MalformedException(request.problem());
    }
    return request;
  }

  private static RequestView byJainSip(SipRequest forwarded) throws ParseException {
    // By default it would drop a header that it cannot read, and go on.
    ParseExceptionListener refuse =
        (problem, message, type, header, text) -> {
          throw problem;
        };
    try {
      var parsed = new StringMsgParser().parseSIPMessage(forwarded.encode(), true, false, refuse);
      return new JainRequest((SIPRequest) parsed);
    } catch (RuntimeException e) {
      throw new ParseException(e.toString(), 0);
    }
  }
}
