package dev.proxychain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxychain.testing.FuzzCases;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestViewFuzzTest extends FuzzCases {
  private final Rig rig = new Rig();

  @Override
  protected List<byte[]> seeds() {
    return sipMessages().subList(0, 1);
  }

  @Override
  protected boolean reads(byte[] input) {
    RequestView request;
    try {
      request = RequestView.parse(input);
    } catch (IllegalArgumentException refused) {
      return false;
    }
    assertThat(String.join("", request.headers("From"))).doesNotContain("\r", "\n");
    assertThat(Rig.status(authenticate(request))).isIn(400, 401, 407);
    return true;
  }

  @Test
  void compactAndFoldedHeadersAreRead() {
    RequestView request = RequestView.parse("\r\n" + new String(seeds().get(0), UTF_8) + "more");

    assertThat(request.method()).isEqualTo("INVITE");
    assertThat(request.requestUri()).isEqualTo("sip:bob@example.com;transport=udp");
    assertThat(request.headers("VIA")).hasSize(2);
    assertThat(request.headers("From")).singleElement().asString().endsWith("phone> ;tag=a1");
    assertThat(request.headers("To")).containsExactly("tel:+1-555-0100");
    assertThat(request.body()).asString(UTF_8).isEqualTo("v=0\r\n");
  }

  @Test
  void aParsedRequestIsAuthenticated() {
    Verdict verdict =
        Rig.complete(
            rig.alice().build(),
            rig.invite(),
            sent -> authenticate(RequestView.parse(sent.bytes())));

    assertThat(Rig.status(verdict)).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SIP/2.0 200 OK\r\n\r\n",
        "BYE sip:a SIP/2.0\nTo: sip:a\n\n",
        "BYE sip:a SIP/2.0\r\nSubject: a\nFrom: sip:b\r\n\r\n",
        "BYE sip:a SIP/2.0\r\n From: sip:b\r\n\r\n",
        "BYE sip:a SIP/2.0\r\nFrom\0: sip:b\r\n\r\n",
        "BYE sip:a SIP/2.0\r\nl: 2\r\n\r\na",
        "BYE sip:a SIP/2.0\r\nl: 99999999999999999999\r\n\r\n",
        "BYE sip:a SIP/2.0\r\nl: 0\r\nContent-Length: 1\r\n\r\na"
      })
  void whatTwoReadersCouldFrameDifferentlyIsRefused(String message) {
    assertThatIllegalArgumentException().isThrownBy(() -> RequestView.parse(message));
  }

  @Test
  void headersAreBounded() {
    TextRequest invite = rig.invite();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> RequestView.parse(invite.with("X", "a".repeat(65_536)).text()))
        .withMessage("Headers too long");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RequestView.parse(invite.with("X", "a\r\nX: a".repeat(256)).text()))
        .withMessage("Too many headers");
  }

  private Verdict authenticate(RequestView request) {
    return rig.server.authenticate(request, Arrival.from(Rig.HOME), Runnable::run).join();
  }
}
