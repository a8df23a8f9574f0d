package dev.proxychain.internal.digest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.proxychain.internal.agent.DigestLogin;
import dev.proxychain.internal.agent.DigestSession;
import dev.proxychain.internal.agent.NonceCounts;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples of RFC 2617 section 3.5 and RFC 7616 section 3.9. */
class DigestVectorsInteropIT {
  record Example(
      String id,
      String method,
      String qop,
      String nc,
      String algorithm,
      String username,
      String realm,
      String password,
      String uri,
      String nonce,
      String cnonce,
      String ha1,
      String response,
      String userhash) {

    TextRequest request() {
      return new TextRequest(method + " " + uri + " HTTP/1.1\r\n\r\n");
    }
  }

  static Example[] examples() throws IOException {
    Path file = Path.of(System.getProperty("public.vectors"), "digest", "digest.json");
    return new Gson().fromJson(Files.readString(file), Example[].class);
  }

  @ParameterizedTest
  @MethodSource("examples")
  void clientWritesTheResponse(Example example) throws Exception {
    String challenge =
        "Digest nonce=\"%s\", qop=%s, algorithm=%s, userhash=%s"
            .formatted(
                example.nonce(), example.qop(), example.algorithm(), example.userhash() != null);
    var login = new DigestLogin(example.username(), example.realm(), example.password());
    var session =
        new DigestSession(
            AuthHeader.parse(challenge), "Authorization", login, new NonceCounts(example::cnonce));

    AuthHeader answer = AuthHeader.parse(session.answer(example.request()));

    assertThat(answer.text("response")).isEqualTo(example.response());
    assertThat(answer.text("username"))
        .isEqualTo(example.userhash() != null ? example.userhash() : example.username());
  }

  @ParameterizedTest
  @MethodSource("examples")
  void leasedDigestAgreesWithPlainDigest(Example example) {
    DigestHash hash = DigestHash.named(example.algorithm());
    byte[] ha1 = hash.ha1(example.username(), example.realm(), example.password());
    assertThat(HexFormat.of().formatHex(ha1)).isEqualTo(example.ha1());
    assertThat(
            HexFormat.of()
                .formatHex(input(example, hash, example.nonce()).response(ha1, example.request())))
        .isEqualTo(example.response());

    // No example's nonce starts with a lease, so one is put in front of it.
    var lease = new Lease(1, "L".repeat(Lease.PREFIX_LENGTH), 0);
    DigestInput leased = input(example, hash, lease.prefixFor(hash) + example.nonce());
    assertThat(leased.leasedResponse(hash.begin(ha1, lease), example.request()))
        .isEqualTo(leased.response(ha1, example.request()));
  }

  private static DigestInput input(Example example, DigestHash hash, String nonce) {
    return new DigestInput(
        hash, nonce, example.uri(), example.qop(), example.nc(), example.cnonce());
  }
}
