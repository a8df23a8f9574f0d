package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What S/MIME needs of a proxy (RFC 3261 section 23): that no byte of a body changes. */
class BinaryBodyTest extends BodyCases {
  BinaryBodyTest() throws Exception {}

  @ParameterizedTest
  @MethodSource("paths")
  void bodiesPassByteForByte(String transport, boolean stateless) throws Exception {
    byte[] noise = new byte[9000];
    new SplittableRandom(1).nextBytes(noise);
    // All that a parser might take for a keep-alive, a header, a bad line end or padding.
    String awkward = "\r\n\r\nVia: x\r\n \tl: 1\nContent-Length: 0\r\r\n\r\n\0\377\303 \r\n\r\n";
    var offer =
        new RawPhone.Body(
            "multipart/signed;  protocol=\"application/pkcs7-signature\";boundary=\"a, b\"",
            (awkward + new String(noise, ISO_8859_1) + awkward).getBytes(ISO_8859_1));
    var answer = new RawPhone.Body("application/pkcs7-mime; smime-type=enveloped-data", noise);
    start(stateless);

    assertThat(call(transport, offer, answer))
        .usingRecursiveComparison()
        .isEqualTo(new RawPhone.Received(offer, answer));
  }
}
