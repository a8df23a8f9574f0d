package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.invite;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** openssl makes the keys and certificates, and each side checks the other's signatures. */
class OpensslInteropIT {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "RSA_SHA1, sha1, genrsa -traditional -out key.pem 2048",
    "RSA_SHA256, sha256, genrsa -out key.pem 2048",
    "ECC_SHA1, sha1, ecparam -genkey -out key.pem -name secp160r1",
    "ECC_SHA1, sha1, ecparam -genkey -out key.pem -name secp224r1",
    "ECC_SHA1, sha1, ecparam -genkey -out key.pem -name prime256v1",
    "ECC_SHA256, sha256, genpkey -out key.pem -algorithm EC -pkeyopt ec_paramgen_curve:P-384"
  })
  void bothDirectionsAgree(IdentityAlgorithm algorithm, String hash, String makeKey)
      throws Exception {
    var programs = new Programs(directory);
    programs.start("openssl " + makeKey).done();
    programs.start("openssl pkey -in key.pem -pubout -out public.pem").done();
    programs
        .start(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Root"
                + " -keyout ca.key -out ca.pem")
        .done();
    programs.start("openssl req -new -key key.pem -subj /CN=example.com -out request.pem").done();
    programs
        .start("openssl x509 -req -in request.pem -CA ca.pem -CAkey ca.key -outform DER -out cert")
        .done();
    var chain = PemFiles.certificates(programs.file("cert"));
    var key =
        SigningKey.of(algorithm, PemFiles.privateKey(programs.file("key.pem")), TestDomain.EC_URL);

    try (var signer =
            IdentitySigner.builder(key.withCertificate(chain.get(0))).allowWeakKeys().build();
        var verifier =
            IdentityVerifier.builder()
                .trust(PemFiles.certificates(programs.file("ca.pem")))
                .preload(TestDomain.EC_URL, chain)
                .allowWeakKeys()
                .build()) {
      TextRequest request = signed(signer, invite());
      String ours = request.headers("Identity").get(0).replace("\"", "");
      Files.write(programs.file("ours"), Base64.getDecoder().decode(ours));
      Files.writeString(
          programs.file("input"),
          "sip:alice@example.com|sip:bob@example.com|%s|1 INVITE|%s|sip:alice@127.0.0.1:5070|%s"
              .formatted(
                  request.headers("Call-ID").get(0), request.headers("Date").get(0), Calls.SDP));
      assertThat(
              programs
                  .start("openssl dgst -" + hash + " -verify public.pem -signature ours input")
                  .done()
                  .strip())
          .isEqualTo("Verified OK");

      programs.start("openssl dgst -" + hash + " -sign key.pem -out theirs input").done();
      String theirs =
          Base64.getEncoder().encodeToString(Files.readAllBytes(programs.file("theirs")));
      verified(verifier, request.replace(ours, theirs));
      refused(verifier, request.replace(ours, theirs).replace("49172", "49174"), Kind.INVALID);
    }
  }
}
