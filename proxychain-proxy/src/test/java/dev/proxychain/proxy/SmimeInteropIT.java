package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bodies that openssl has signed or encrypted open at the far end (RFC 3261 section 23). */
class SmimeInteropIT extends BodyCases {
  private static final String SDP =
      "Content-Type: application/sdp\r\n\r\nv=0\r\ns=-\r\nm=audio 49172 RTP/AVP 0\r\n";

  private static Programs programs;
  private static RawPhone.Body signed;
  private static RawPhone.Body sealed;

  SmimeInteropIT() throws Exception {}

  @BeforeAll
  static void protect(@TempDir Path keys) throws IOException {
    programs = new Programs(keys);
    for (String user : new String[] {"alice", "bob"}) {
      String request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=%1$s -keyout %1$s.key";
      openssl((request + " -out %1$s.pem").formatted(user)).done();
    }
    programs.write("sdp", SDP);
    openssl("cms -sign -crlfeol -in sdp -signer alice.pem -inkey alice.key -out offer").done();
    String[] entity = Files.readString(programs.file("offer")).split("\r?\n\r?\n", 2);
    signed =
        new RawPhone.Body(entity[0].split("Content-Type: ", 2)[1], entity[1].getBytes(ISO_8859_1));

    // Signed and then encrypted, in binary as section 23.3 asks.
    String der = " -binary -outform DER -out ";
    openssl("cms -sign -nodetach -in sdp -signer bob.pem -inkey bob.key" + der + "inner").done();
    openssl("cms -encrypt -aes128 -in inner -recip alice.pem" + der + "answer").done();
    sealed =
        new RawPhone.Body(
            "application/pkcs7-mime; smime-type=enveloped-data; name=smime.p7m",
            Files.readAllBytes(programs.file("answer")));
  }

  private static Program openssl(String arguments) {
    return programs.start("openssl " + arguments);
  }

  @ParameterizedTest
  @MethodSource("paths")
  void signedOfferVerifiesAndEncryptedAnswerOpens(String transport, boolean stateless)
      throws Exception {
    start(stateless);

    RawPhone.Received received = call(transport, signed, sealed);

    assertThat(received)
        .usingRecursiveComparison()
        .isEqualTo(new RawPhone.Received(signed, sealed));
    RawPhone.Body offer = received.byCallee();
    String entity =
        "Content-Type: " + offer.type() + "\r\n\r\n" + new String(offer.bytes(), ISO_8859_1);
    programs.write("got", entity);
    assertThat(openssl("cms -verify -in got -CAfile alice.pem").done()).isEqualTo(SDP);
    programs.write("got", entity.replace("audio 49172", "audio 49174"));
    assertThat(openssl("cms -verify -in got -CAfile alice.pem").exits(4).err())
        .contains("verification failure");

    Files.write(programs.file("got"), received.byCaller().bytes());
    openssl("cms -decrypt -binary -inform DER -in got -inkey alice.key -out opened").done();
    assertThat(openssl("cms -verify -binary -inform DER -in opened -CAfile bob.pem").done())
        .isEqualTo(SDP);
  }
}
