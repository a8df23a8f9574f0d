package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.apply;
import static dev.proxychain.identity.Calls.inviteFrom;
import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static dev.proxychain.identity.testing.TestDomain.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.asn1.x509.Extension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PassportTest {
  private static final String HEADER =
      "{'alg':'ES256','ppt':'shaken','typ':'passport','x5u':'https://certs.example.com/ec.pem'}";
  private static final String PAYLOAD =
      "{'attest':'A','dest':{'tn':['12155551213']},'iat':1767225600,'orig':{'tn':'12155551212'},"
          + "'origid':'00000000-0000-0001-0000-000000000002'}";
  private static final String PARAMETERS = ";info=<" + TestDomain.EC_URL + ">;alg=ES256;ppt=shaken";

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner shaken =
      domain.signer(ES256).attestation(Attestation.A).originationId(new UUID(1, 2)).build();
  private final IdentityVerifier verifier = domain.verifier().build();

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private TextRequest callWithEdited(String before, String after) throws Exception {
    assertThat(HEADER + PAYLOAD + PARAMETERS).contains(before);
    String token = domain.token(HEADER.replace(before, after), PAYLOAD.replace(before, after));
    return phoneCall().with("Identity", token + PARAMETERS.replace(before, after));
  }

  @Test
  void shakenTokenHasTheDeterministicForm() {
    TextRequest request = signed(shaken, phoneCall());
    assertThat(request.headers("Identity").get(0))
        .startsWith(encode(HEADER) + "." + encode(PAYLOAD) + ".")
        .endsWith(PARAMETERS);
    VerifiedIdentity identity = verified(verifier, request);
    assertThat(identity.telephoneNumber()).hasValue("12155551212");
    assertThat(identity.domain()).isEmpty();
    assertThat(identity.attestation()).hasValue(Attestation.A);
    assertThat(identity.originationId()).hasValue(new UUID(1, 2).toString());
    assertThat(identity.serviceProviderCode()).hasValue("1234");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ;alg=ES256;ppt=shaken | ;ppt="shaken"
          ;ppt=shaken           | ;other
          'iat':1767225600      | 'iat':'1767225600'
          'iat':1767225600      | 'iat' : 1767225660, 'rcd':{'nam':null}
          'iat':1767225600      | 'iat':1767225540
          ['12155551213']       | ['1800555','+1-215-555-1213']
          """)
  void acceptsWhatOtherSignersWrite(String before, String after) throws Exception {
    verified(verifier, callWithEdited(before, after));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'alg':'ES256'         | 'alg':'none'                        | INVALID
          ;alg=ES256            | ;alg=HS256                          | ALGORITHM_UNSUPPORTED
          ;alg=ES256            | ;alg=ecc-sha256                     | ALGORITHM_UNSUPPORTED
          'passport'            | 'JWT'                               | INVALID
          'typ'                 | 'crit':['x'],'typ'                  | INVALID
          ec.pem'               | rsa.pem'                            | INVALID
          'ppt':'shaken',       | ``                                  | INVALID
          shaken                | div                                 | UNSUPPORTED_PASSPORT
          ;info=                | ;link=                              | CERTIFICATE_UNAVAILABLE
          ;alg=                 | ;info=<https://a.example>;alg=      | INVALID
          'attest':'A'          | 'attest':'D'                        | INVALID
          'origid'              | 'other'                             | INVALID
          12155551212           | 12155550000                         | INVALID
          12155551213           | 12155550000                         | INVALID
          'orig':{              | 'orig':{'tn':'1'},'orig':{          | INVALID
          'tn':'12155551212'    | 'tn':['12155551212']                | INVALID
          1767225600            | 1767225661                          | STALE_DATE
          1767225600            | 1767225539                          | STALE_DATE
          1767225600            | -9223372035087550208                | INVALID
          1767225600            | 99999999999999999999                | INVALID
          1767225600            | null                                | INVALID
          0002'}                | 0002'}{}                            | INVALID
          0002'}                | 0002','x':[                         | INVALID
          """)
  void refusesWellSignedTokensThatBreakARule(String before, String after, Kind kind)
      throws Exception {
    refused(verifier, callWithEdited(before, after), kind);
  }

  @Test
  void refusesChangedClaimsAndBadSignatures() throws Exception {
    TextRequest request = signed(shaken, phoneCall());
    String upgraded = encode(PAYLOAD.replace("'A'", "'B'"));
    refused(verifier, request.replace(encode(PAYLOAD), upgraded), Kind.INVALID);
    String input = encode(HEADER) + "." + encode(PAYLOAD) + ".";
    byte[] beyondTheOrder = new byte[64];
    Arrays.fill(beyondTheOrder, (byte) 0xff);
    for (String signature : List.of("", "!", base64(new byte[64]), base64(beyondTheOrder))) {
      refused(verifier, phoneCall().with("Identity", input + signature + PARAMETERS), Kind.INVALID);
    }
  }

  @Test
  void compactFormIsRebuiltFromTheRequestAndRetriedInFull() {
    TextRequest call = phoneCall();
    var compact = domain.signer(ES256).compactForm().build();
    var first = (IdentityHeaders) compact.signWithoutAuthentication(call).join();
    TextRequest request = apply(first, call);
    assertThat(request.headers("Identity").get(0)).startsWith("..");
    verified(verifier, request.replace("tel:+12155551213", "sip:+1-215-555-1213@gw.example"));
    refused(verifier, request.replace("51213", "51214"), Kind.INVALID);
    refused(verifier, request.replace(":00 GMT", ":01 GMT"), Kind.INVALID);

    TextRequest full = apply(first.signAgainAfter(438, "Invalid").orElseThrow().join(), call);
    verified(verifier, full.replace(":00 GMT", ":01 GMT"));
  }

  @Test
  void mediaFingerprintsAreSignedInOrder() {
    String sdp = "a=fingerprint:sha-256 4A:AD\r\na=fingerprint:sha-256 02:1A\r\n";
    var call = Calls.withBody(TextRequest.of("INVITE", "alice", "dtls"), sdp);
    TextRequest request = signed(shaken, call);
    assertThat(Base64.getUrlDecoder().decode(request.headers("Identity").get(0).split("\\.", 3)[1]))
        .asString(UTF_8)
        .contains(
            "'mky':[{'alg':'sha-256','dig':'021A'},{'alg':'sha-256','dig':'4AAD'}]"
                .replace('\'', '"'));
    refused(verifier, request.replace("4A:AD", "4A:AE"), Kind.INVALID);
    verified(verifier, request);
  }

  @Test
  void oneGoodHeaderAmongSeveralIsEnough() throws Exception {
    TextRequest crowded =
        phoneCall()
            .with("Identity", "a.b.c;info=<https://a.example/a,b>;ppt=div")
            .with("Identity", "broken<");
    refused(verifier, crowded, Kind.INVALID);
    verified(verifier, signed(shaken, crowded));
    verified(
        verifier,
        phoneCall().with("y", "x;ppt=rph, " + domain.token(HEADER, PAYLOAD) + PARAMETERS));
    TextRequest flooded = signed(shaken, phoneCall()).with("Identity", "a,b,c,d,e,f,g,h");
    assertThat(refused(verifier, flooded, Kind.INVALID).detail()).contains("More than 8");
  }

  @ParameterizedTest
  @CsvSource({
    "12155551000, true",
    "12155551099, true",
    "12155551100, false",
    "12155550999, false",
    "012155551000, false",
    "18005550100, true",
    "18005550101, false"
  })
  void tnAuthListLimitsTheNumbers(String number, boolean covered) {
    var ranges =
        List.of(new TnAuthList.Range("12155551000", 100), new TnAuthList.Range("18005550100", 1));
    Extension limit = TestAuthority.numbers(new TnAuthList(List.of("1234"), ranges));
    Extension any = TestAuthority.numbers(new TnAuthList(List.of("1234"), List.of()));
    var keys = TestDomain.keys("P-256");
    Instant now = clock.instant();
    var limitedLeaf = domain.root.issue("example.com", keys, now, limit);
    var belowLimitedCa =
        domain.root.intermediate("Limited", now, limit).issue("example.com", keys, now, any);
    for (TestAuthority holder : List.of(limitedLeaf, belowLimitedCa)) {
      var knowing = domain.verifier().preload(TestDomain.EC_URL, holder.chain()).build();
      var verdict = knowing.verify(signed(shaken, inviteFrom("tel:+" + number))).join();
      assertThat(verdict instanceof VerifiedIdentity).as("%s", verdict).isEqualTo(covered);
    }
  }

  @Test
  void aDomainsCertificateCannotSignNumbers() {
    var holder = domain.root.issue("example.com", TestDomain.keys("P-256"), clock.instant());
    var verifying = domain.verifier().preload(TestDomain.EC_URL, holder.chain());
    TextRequest request = signed(shaken, phoneCall());
    assertThat(refused(verifying.build(), request, Kind.INVALID).detail()).contains("TNAuthList");
    verified(verifying.trustAnyCertificateForAnyNumber().build(), request);
  }

  @Test
  void nationalNumbersFollowTheNumberPlan() {
    TextRequest national = signed(shaken, phoneCall()).replace("sip:+1215", "sip:215");
    refused(verifier, national, Kind.INVALID);
    verified(domain.verifier().numberPlan(digits -> "1" + digits).build(), national);
  }

  @Test
  void assertedIdentityCountsOnlyWhenAskedFor() {
    TextRequest withheld =
        signed(shaken, phoneCall())
            .replace("+12155551212@example.com", "anonymous@anonymous.invalid")
            .with("P-Asserted-Identity", "<sip:alice@example.com>, <tel:+12155551212>");
    refused(verifier, withheld, Kind.INVALID);
    assertThat(verified(domain.verifier().preferAssertedIdentity().build(), withheld).address())
        .isEqualTo("tel:+12155551212");
  }

  @Test
  void unknownTypeIsSkippedAlsoIfOnlyTheSignedHeaderNamesIt() {
    var signer = new TestDomain("example.com", new ManualClock());
    TextRequest call =
        Calls.signed(signer.signer(IdentityAlgorithm.ES256).build(), Calls.phoneCall());
    String jose = call.headers("Identity").get(0).split("\\.", -1)[0];
    String typed =
        new String(Base64.getUrlDecoder().decode(jose), UTF_8).replace("{", "{\"ppt\":\"div\",");
    TextRequest diverted =
        call.replace(
            jose, Base64.getUrlEncoder().withoutPadding().encodeToString(typed.getBytes(UTF_8)));

    assertThat(((IdentityFailure) signer.verifier().build().verify(diverted).join()).status())
        .isEqualTo(428);
  }
}
