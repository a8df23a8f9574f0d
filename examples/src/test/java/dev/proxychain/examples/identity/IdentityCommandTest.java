package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Header;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.TextRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdentityCommandTest {
  private static final String SIGN =
      "sign ~/in.sip --out ~/out.sip --cert-url https://example.com/c ";
  private static final String EC = "--key ~/example.com-ec.key ";
  private static final String VERIFY = "verify ~/out.sip --trust ~/ca.pem --cert ~/example.com-";
  // Bare line feeds, a folded header, compact names, a wrong length, and a body that is not text.
  private static final String REQUEST =
      """
      INVITE sip:bob@example.org SIP/2.0
      f: "Zo\u00eb"
       <sip:+12155551212@example.com>;tag=1
      t: <tel:+12155551213>
      i: call
      CSeq: 1 INVITE
      l: 1

      v=0
      \u00ff\r
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void makeAuthority() {
    run("test-ca --out ~ --domain example.com --spc 709J --number 12155551200/100").succeeded();
  }

  private static Invocation run(String line) {
    return Invocation.of(directory, line);
  }

  private static String sign(String request, String options) throws IOException {
    Files.writeString(directory.resolve("in.sip"), request, ISO_8859_1);
    run(SIGN + options).succeeded();
    return Files.readString(directory.resolve("out.sip"), ISO_8859_1);
  }

  private static Invocation verify(String request, String options) throws IOException {
    Files.writeString(directory.resolve("out.sip"), request, ISO_8859_1);
    return run(VERIFY + options);
  }

  @ParameterizedTest
  @CsvSource({
    "rsa, rsa-sha1, domain: example.com",
    "rsa, rsa-sha256 --provider jvm, domain: example.com",
    "ec, ecc-sha1 --provider bc, domain: example.com",
    "ec, ecc-sha256, domain: example.com",
    "ec, ES256 --compact, number: 12155551212",
    "ec, ES256 --attest B --provider jvm, attest: B"
  })
  void whatIsSignedVerifiesUntilItIsChanged(String key, String algorithm, String line)
      throws IOException {
    String signed = sign(REQUEST, "--key ~/example.com-" + key + ".key --alg " + algorithm);
    assertThat(signed)
        .contains("f: \"Zo\u00eb\"\r\n <sip:", "\r\nContent-Length: 7\r\n")
        .doesNotContain("l: 1")
        .endsWith("\r\n\r\nv=0\n\u00ff\r\n");
    assertThat(verify(signed, key + ".pem").succeeded())
        .startsWith("verified sip:+12155551212@example.com")
        .contains(line);
    verify(signed.replace("51213", "51214"), key + ".pem").failed(1, "438 Invalid Identity Header");
    verify(signed.replace("Length: 7", "Length: 6"), key + ".pem").failed(1, "should be 7");
  }

  @Test
  void aCurveThatCorrettoLacksGoesToBouncyCastle() throws IOException {
    var root = TestAuthority.root("Small", Instant.now());
    var small = root.issue("example.com", TestDomain.keys("secp160r1"), Instant.now());
    Files.writeString(directory.resolve("small.key"), small.keyPem());
    Files.writeString(directory.resolve("example.com-small.pem"), small.chainPem());
    Files.writeString(directory.resolve("small-ca.pem"), root.chainPem());
    String signed = sign(REQUEST, "--key ~/small.key --alg ecc-sha1 --allow-weak-keys");
    run(SIGN + "--key ~/small.key --alg ecc-sha1").failed(1, "too weak");
    verify(signed, "small.pem --allow-weak-keys").failed(1, "437 Unsupported Certificate");
    verify(signed, "small.pem --trust ~/small-ca.pem").failed(1, "too weak");
    verify(signed, "small.pem --trust ~/small-ca.pem --allow-weak-keys").succeeded();
  }

  @Test
  void aCountryReadsNationalNumbersBothWays() throws IOException {
    String national = REQUEST.replace("+1215", "215");
    String signed = sign(national, EC + "--alg ES256 --attest A --country us");
    assertThat(verify(signed, "ec.pem --country US").succeeded()).contains("number: 12155551212");
    verify(signed.replace(":215", ":+1215"), "ec.pem").succeeded();
    verify(signed, "ec.pem").failed(1, "orig is not");
    verify(signed, "ec.pem --country USA").failed(2, "not a country's code");
  }

  @Test
  void verifyingSaysWhyItRefuses() throws IOException {
    verify(REQUEST, "ec.pem").failed(1, "428 Use Identity Header");
    String outside = sign(REQUEST.replace("51212", "59999"), EC + "--alg ES256");
    verify(outside, "ec.pem").failed(1, "TNAuthList");
    verify(outside, "ec.pem --trust-any-number").succeeded();
    verify(outside, "ec.pem --at 2001-01-01T00:00:00Z").failed(1, "403 Stale Date");
    verify("SIP/2.0 200 OK\r\n\r\n", "ec.pem").failed(1, "not a SIP request");
    verify("", "ec.pem").failed(1, "not a SIP request");
  }

  @Test
  void wrongInputGetsItsCauseAndNoStackTrace() throws IOException {
    Files.writeString(directory.resolve("in.sip"), REQUEST.replace("INVITE", "CANCEL"));
    run(SIGN + EC + "--alg ES256").failed(1, "CANCEL is never signed");
    run(SIGN + EC + "--alg rsa-sha1").failed(1, "needs an RSA key");
    run(SIGN + EC + "--alg md5").failed(2, "is not ES256");
    run(SIGN + EC + "--alg ecc-sha1 --attest A").failed(2, "need --alg ES256");
    run(SIGN + "--key ~/ca.pem --alg ES256").failed(1, "no unencrypted PEM private key");
    run(SIGN + "--key ~/absent --alg ES256").failed(1, "does not exist");
    run("test-ca --out ~ --domain example.org").failed(1, "ca.pem already exists");
    run("test-ca --out ~/new --domain ../up").failed(2, "--domain takes");
    assertThat(directory.resolve("example.org-ec.key")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "--listen ws://127.0.0.1:0 --trust 127.0.0.1, --listen takes",
    "--listen https://127.0.0.1:0 --trust 127.0.0.1, needs --tls-cert",
    "--listen http://127.0.0.1:0 --trust sbc.example, needs --tls-ca",
    "--listen http://127.0.0.1:0 --trust 127.0.0.1, Give --identity-key to sign",
    "--listen http://127.0.0.1:0 --trust 127.0.0.1 --identity-compact, full PASSporTs",
    "--listen http://127.0.0.1:0, --trust"
  })
  void theServiceRefusesIncompleteOptions(String options, String why) {
    run("serve " + options).failed(2, why);
  }

  @Test
  void theServicesWarmUpGetsItsCallsThrough() throws IOException {
    var rounds = new AtomicInteger();
    assertThat(ServiceWarmUp.run(new IdentityOptions(), () -> rounds.getAndIncrement() < 1))
        .isEqualTo(200);
  }

  @Test
  void aChangedCrlFileIsReadAgainAndADamagedOneIsNot() throws IOException {
    Instant now = Instant.now();
    var domain = new TestDomain("example.com", Clock.fixed(now, ZoneOffset.UTC));
    IdentityVerifier verifier = domain.verifier().build();
    TextRequest request = TextRequest.of("INVITE", "alice", "call");
    var signer = domain.signer(IdentityAlgorithm.ES256).build();
    for (Header header :
        ((IdentityHeaders) signer.signWithoutAuthentication(request).join()).headers()) {
      request = request.with(header.name(), header.value());
    }
    Path file = directory.resolve("list.crl");
    var maintenance = new IdentityMaintenance(part -> {}, new SimpleMeterRegistry(), false);
    maintenance
        .watch("CRLs", List.of(file))
        .onChange(() -> verifier.replaceRevocationLists(PemFiles.revocationLists(file)));
    assertThat(verifier.verify(request).join()).isInstanceOf(VerifiedIdentity.class);
    var revoking = domain.root.revoke(now, now.plusSeconds(60), domain.ec.certificate());
    for (String content : List.of(X509Codec.pem(List.of(revoking)), "damaged")) {
      Files.writeString(file, content);
      maintenance.round();
      assertThat(verifier.verify(request).join()).asString().contains("revoked");
    }
  }
}
