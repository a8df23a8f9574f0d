package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static dev.proxychain.identity.IdentityAlgorithm.RSA_SHA1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.assertion.AssertionReader;
import dev.proxychain.identity.internal.assertion.PassportHeader;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples of RFC 4474, 8224, 8225 and 8946. */
class PublicVectorsInteropIT {
  private static final Path VECTORS = Path.of(System.getProperty("public.vectors"));
  private static final Instant PASSPORT_TIME = Instant.ofEpochSecond(1443208345);

  private static PublicKey publicKey(String file) throws IOException {
    try (var pem = new PEMParser(new StringReader(Files.readString(VECTORS.resolve(file))))) {
      return new JcaPEMKeyConverter().getPublicKey((SubjectPublicKeyInfo) pem.readObject());
    }
  }

  private static JsonObject vector(int index) throws IOException {
    String json = Files.readString(VECTORS.resolve("passport/passports.json"));
    return JsonParser.parseString(json).getAsJsonArray().get(index).getAsJsonObject();
  }

  /** The RFCs give bare keys, so a certificate is made for them here. */
  private static IdentityVerifier verifierFor(String keyFile, URI url) throws IOException {
    var domain = new TestDomain("example.com", new ManualClock(PASSPORT_TIME));
    var keys = new KeyPair(publicKey("passport/" + keyFile), null);
    var numbers = new TnAuthList(List.of(), List.of(new TnAuthList.Range("12155551212", 1)));
    var holder =
        domain.root.issue("example.com", keys, PASSPORT_TIME, TestAuthority.numbers(numbers));
    return domain.verifier().preload(url, holder.chain()).build();
  }

  @ParameterizedTest
  @CsvSource({"invite, atlanta", "bye, biloxi"})
  void rfc4474DigestStringsAndSignatures(String name, String signer) throws Exception {
    var request =
        new TextRequest(
            Files.readString(VECTORS.resolve("rfc4474/wire/" + name + ".identity.sip")));
    long date = SipDate.parse(request.headers("Date").get(0));
    var reader =
        new AssertionReader(
            EnumSet.of(RSA_SHA1),
            Duration.ZERO,
            Duration.ZERO,
            UnaryOperator.identity(),
            false,
            false);
    Assertion read = reader.read(request, request.headers("Identity").get(0), date);
    Path archive = VECTORS.resolve("rfc4474/archive");
    assertThat(archive.resolve(name + ".canonical")).hasBinaryContent(read.input());
    assertThat(archive.resolve(name + ".signed")).hasBinaryContent(read.signature());
    var certificate = PemFiles.certificates(archive.resolve(signer + ".cer")).get(0);
    var check =
        Signatures.verifying(RSA_SHA1, certificate.getPublicKey(), Signatures.defaultProviders());
    assertThat(check.verify(read.input(), read.signature())).isTrue();

    // The RFC dates its requests in 2002 and its certificates from 2005.
    try (var verifier =
        IdentityVerifier.builder()
            .pin(URI.create(read.certificateUrl()), certificate)
            .allowWeakKeys()
            .clock(new ManualClock(Instant.ofEpochSecond(date)))
            .build()) {
      assertThat(refused(verifier, request, Kind.CERTIFICATE_UNTRUSTED).detail()).contains("2005");
    }
  }

  @Test
  void rfc8946PlainTokenVerifiesInFullAndCompactForm() throws IOException {
    URI url = URI.create("https://www.example.com/cert.cer");
    String token = vector(4).get("token").getAsString();
    String compact = "." + token.substring(token.lastIndexOf('.'));
    TextRequest call = phoneCall().with("Date", "Fri, 25 Sep 2015 19:12:25 GMT");
    for (String form : List.of(token, compact)) {
      TextRequest request = call.with("Identity", form + ";info=<" + url + ">");
      assertThat(verified(verifierFor("rfc8946-public.pem", url), request).telephoneNumber())
          .hasValue("12155551212");
      refused(verifierFor("rfc8225-A2-public.pem", url), request, Kind.INVALID);
    }
  }

  @ParameterizedTest
  @CsvSource({"3, div", "5, div-o"})
  void rfc8946DiversionTokensHaveGoodSignaturesAndAreSkipped(int index, String type)
      throws Exception {
    URI url = URI.create("https://www.example.com/cert.cer");
    String token = vector(index).get("token").getAsString();
    int dot = token.lastIndexOf('.');
    var key = publicKey("passport/rfc8946-public.pem");
    assertThat(
            Signatures.verifying(ES256, key, Signatures.defaultProviders())
                .verify(
                    token.substring(0, dot).getBytes(UTF_8),
                    Base64.getUrlDecoder().decode(token.substring(dot + 1))))
        .isTrue();
    IdentityVerifier verifier = verifierFor("rfc8946-public.pem", url);
    String info = ";info=<" + url + ">";
    TextRequest diverted = phoneCall().with("Identity", token + info + ";ppt=\"" + type + "\"");
    refused(verifier, diverted, Kind.UNSUPPORTED_PASSPORT);
    verified(verifier, diverted.with("Identity", vector(4).get("token").getAsString() + info));
  }

  @Test
  void rfc8224TokenVerifiesDespiteItsQuotedIat() throws IOException {
    URI url = URI.create("https://cert.example.org/passport.cer");
    TextRequest request =
        phoneCall()
            .replace("tel:+12155551213", "sip:alice@example.com")
            .with("Identity", vector(0).get("token").getAsString() + ";info=<" + url + ">");
    verified(verifierFor("rfc8225-A2-public.pem", url), request);
  }

  @Test
  void rfc8225SerialisationIsReproduced() throws Exception {
    Party caller = Party.of("tel:+1-215-555-1212", UnaryOperator.identity());
    Party callee = Party.of("sip:alice@example.com", UnaryOperator.identity());
    String input =
        new PassportHeader("https://cert.example.org/passport.cer", PassportType.PLAIN)
            .signingInput(
                Claims.of(
                    caller.identifier(),
                    List.of(callee.identifier()),
                    1471375418,
                    new byte[0],
                    null));
    assertThat(vector(2).get("token").getAsString()).startsWith(input + ".");
  }
}
