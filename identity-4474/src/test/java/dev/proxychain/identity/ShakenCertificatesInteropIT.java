package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.signed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.identity.testing.TestAdministrator;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.TextRequest;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Carriers' real chains under a stand-in STI-PA. Every URL is answered from memory. */
class ShakenCertificatesInteropIT {
  private static final Path FOLDER = Path.of(System.getProperty("public.vectors"), "shaken");
  private static final Clock THEN =
      Clock.fixed(Instant.parse("2025-08-18T21:00:00Z"), ZoneOffset.UTC);
  private static final String SITE = "https://pa.invalid";
  private static final URI CA_LIST = URI.create(SITE + "/ca-list");
  private static final List<URI> CRLS =
      List.of(
          URI.create("https://authenticate-api.iconectiv.com/download/v1/crl"),
          URI.create("https://authenticate-ext-api.iconectiv.com/download/v1/crl"));
  // The carriers' keys are not public, so a chain that is accepted fails at the last check.
  private static final String ACCEPTED = "The signature does not match";

  private final MemorySource web = new MemorySource();
  private final TestAdministrator administrator = new TestAdministrator(SITE, THEN);
  private final List<List<X509Certificate>> chains = new ArrayList<>();
  private List<X509Certificate> roots;

  @BeforeEach
  void publish() throws Exception {
    for (String line : Files.readAllLines(FOLDER.resolve("chains.txt"))) {
      List<X509Certificate> chain = new ArrayList<>();
      for (String certificate : line.split(" ", -1)) {
        chain.addAll(X509Codec.certificates(Base64.getDecoder().decode(certificate)));
      }
      web.files.put(urlOf(chains.size()), X509Codec.pem(chain).getBytes(UTF_8));
      chains.add(chain);
    }
    roots = PemFiles.certificates(FOLDER.resolve("roots.pem"));
    web.files.putAll(administrator.signers());
    web.files.put(CA_LIST, administrator.caList(1, roots));
    serveCrl(administrator.crl());
  }

  private void serveCrl(byte[] crl) {
    CRLS.forEach(url -> web.files.put(url, crl));
  }

  private static URI urlOf(int chain) {
    return URI.create("https://certs.invalid/" + chain + ".pem");
  }

  private static TextRequest call(int chain) {
    var key =
        SigningKey.of(IdentityAlgorithm.ES256, TestDomain.keys("P-256").getPrivate(), urlOf(chain));
    var signer = IdentitySigner.builder(key).attestation(Attestation.A).clock(THEN);
    return signed(signer.executor(Runnable::run).build(), phoneCall());
  }

  private List<String> verdicts() {
    try (var verifier =
        IdentityVerifier.builder()
            .policyAdministrator(administrator.root.chain())
            .caList(CA_LIST)
            .certificates(web)
            .clock(THEN)
            .build()) {
      return IntStream.range(0, chains.size())
          .mapToObj(chain -> verifier.verify(call(chain)).join().toString())
          .toList();
    }
  }

  @Test
  void everyChainIsAccepted() {
    assertThat(verdicts())
        .hasSize(242)
        .allSatisfy(each -> assertThat(each).startsWith("438").contains(ACCEPTED));
    assertThat(web.fetches).containsOnlyOnce(CRLS.get(0), CRLS.get(1));
  }

  @Test
  void exactlyTheRevokedOnesAreRefused() throws Exception {
    List<X509Certificate> revoked = new ArrayList<>(List.of(chains.get(100).get(1)));
    for (int n = 0; n < chains.size(); n += 3) {
      revoked.add(chains.get(n).get(0));
    }
    serveCrl(administrator.crl(revoked.toArray(X509Certificate[]::new)));
    List<String> verdicts = verdicts();
    for (int n = 0; n < chains.size(); n++) {
      assertThat(verdicts.get(n))
          .contains(chains.get(n).stream().anyMatch(revoked::contains) ? "is revoked" : ACCEPTED);
    }
  }

  @Test
  void listsOfAnotherSignerAreRefused() throws Exception {
    var impostor = new TestAdministrator("https://impostor.invalid", THEN);
    web.files.putAll(impostor.signers());
    serveCrl(impostor.crl());
    assertThat(verdicts())
        .allSatisfy(each -> assertThat(each).startsWith("437").contains("not signed by"));
    serveCrl(administrator.crl());
    web.files.put(CA_LIST, impostor.caList(2, roots));
    assertThat(verdicts())
        .allSatisfy(each -> assertThat(each).startsWith("437").contains("No CA list"));
  }
}
