package dev.proxychain.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.internal.passport.Json;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.FuzzCases;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Whatever arrives, the verifier names the caller who was signed for, or a fault of the sender. In
 * an input, text between grave accents stands for its Base64, so that damage reaches the JSON.
 */
class IdentityFuzzTest extends FuzzCases {
  private static final Pattern BASE64_JSON = Pattern.compile("eyJ[\\w-]+(?=\\.)");
  private static final Pattern PLAIN_JSON = Pattern.compile("`([^`]*)`");

  private final TestDomain domain = new TestDomain("example.com", new ManualClock());
  private final IdentityVerifier verifier = domain.verifier().build();

  @Override
  protected List<byte[]> seeds() {
    TextRequest withMediaKey =
        Calls.withBody(
            TextRequest.of("INVITE", "alice", "media"), "v=0\r\na=fingerprint:sha-256 4A:AD\r\n");
    IdentitySigner.Builder shaken =
        domain.signer(IdentityAlgorithm.ES256).attestation(Attestation.B);
    String extras =
        "{'dest':{'tn':['12155551213']},'iat':1767225600,'orig':{'tn':'12155551212'},"
            + "'rcd':{'nam':'Alice'},'rph':{'auth':['ets.0']}}";
    TextRequest forwarded =
        Calls.retargeted(Calls.signed(shaken.build(), Calls.phoneCall()), "+12155551214")
            .with("Identity", domain.passport("rph", extras))
            .with("Identity", domain.passport("rcd", extras));
    return List.of(
        seed(domain.signer(IdentityAlgorithm.RSA_SHA1), Calls.phoneCall()),
        seed(domain.signer(IdentityAlgorithm.ECC_SHA256), Calls.invite()),
        seed(domain.signer(IdentityAlgorithm.ES256), Calls.phoneCall()),
        seed(domain.signer(IdentityAlgorithm.ES256), withMediaKey),
        seed(domain.signer(IdentityAlgorithm.ES256).attestation(Attestation.A), Calls.phoneCall()),
        seed(domain.signer(IdentityAlgorithm.ES256).compactForm(), Calls.phoneCall()),
        seed(shaken, forwarded));
  }

  private static byte[] seed(IdentitySigner.Builder signer, TextRequest request) {
    return BASE64_JSON
        .matcher(Calls.signed(signer.build(), request).text())
        .replaceAll(
            json -> "`" + new String(Base64.getUrlDecoder().decode(json.group()), UTF_8) + "`")
        .getBytes(UTF_8);
  }

  @Override
  protected boolean reads(byte[] input) {
    var request =
        new TextRequest(
            PLAIN_JSON
                .matcher(new String(input, UTF_8))
                .replaceAll(json -> Json.BASE64_URL.encodeToString(json.group(1).getBytes(UTF_8))));
    if (!request.isFramed()) {
      return false;
    }
    IdentityVerdict verdict = verifier.verify(request).join();
    if (verdict instanceof IdentityFailure failure) {
      assertThat(failure.status()).as("%s", failure).isLessThan(500);
      return false;
    }
    var identity = (VerifiedIdentity) verdict;
    assertThat(identity.telephoneNumber().orElse(identity.address()).toLowerCase(Locale.ROOT))
        .matches("12155551212|sip:(\\+12155551212|alice)(:[^@]*)?@example\\.com([:;?].*)?");
    return true;
  }
}
