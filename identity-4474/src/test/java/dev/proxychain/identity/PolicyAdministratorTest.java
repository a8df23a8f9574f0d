package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.identity.testing.TestAdministrator;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.ReasonFlags;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyAdministratorTest {
  private static final String SITE = "https://pa.example";
  private static final URI CRL = URI.create(SITE + "/crl");
  private static final URI CA_LIST = URI.create(SITE + "/ca-list");
  private static final URI OWN_CRL = URI.create("http://ca.example/crl");
  private static final URI X5U = URI.create("https://certs.example:8443/chain.cer");

  @TempDir Path directory;

  private final ManualClock clock = new ManualClock();
  private final MemorySource web = new MemorySource();
  private final TestAdministrator administrator = new TestAdministrator(SITE, clock);
  private final TestAuthority root = TestAuthority.root("STI-CA", clock.instant());
  private final TestAuthority issuing = issuing(CRL);
  private final List<IdentityVerifier> started = new ArrayList<>();
  private TestAuthority carrier;

  @BeforeEach
  void publish() throws Exception {
    certify(issuing, TestAuthority.revocationListAt(CRL));
    web.files.putAll(administrator.signers());
    web.files.put(CRL, administrator.crl());
    web.files.put(CA_LIST, administrator.caList(5, root.chain()));
  }

  @AfterEach
  void stop() {
    started.forEach(IdentityVerifier::close);
  }

  private TestAuthority issuing(URI crl) {
    return root.intermediate("Issuing", clock.instant(), TestAuthority.revocationListAt(crl));
  }

  private void certify(TestAuthority issuer, Extension... extensions) {
    List<Extension> all = new ArrayList<>(List.of(extensions));
    all.add(TestAuthority.numbers(new TnAuthList(List.of("1234"), List.of())));
    carrier =
        issuer.issue(
            "carrier.example",
            TestDomain.keys("P-256"),
            clock.instant(),
            all.toArray(Extension[]::new));
    web.files.put(X5U, carrier.chainPem().getBytes(UTF_8));
  }

  private IdentityVerifier.Builder settings() {
    return IdentityVerifier.builder()
        .policyAdministrator(administrator.root.chain())
        .caList(CA_LIST)
        .certificates(web)
        .replayCapacity(64)
        .clock(clock)
        .executor(Runnable::run);
  }

  private IdentityVerifier start(IdentityVerifier.Builder settings) {
    IdentityVerifier verifier = settings.build();
    started.add(verifier);
    verifier.renewTrustLists().join();
    return verifier;
  }

  private IdentityVerifier start() {
    return start(settings());
  }

  private TextRequest call() {
    return call(X5U);
  }

  private TextRequest call(URI url) {
    var signer = IdentitySigner.builder(SigningKey.of(IdentityAlgorithm.ES256, carrier.key(), url));
    return signed(
        signer.attestation(Attestation.A).clock(clock).executor(Runnable::run).build(),
        phoneCall());
  }

  private void assertUntrusted(IdentityVerifier verifier, String why) {
    assertThat(refused(verifier, call(), Kind.CERTIFICATE_UNTRUSTED).detail()).contains(why);
  }

  private static TrustListStatus status(IdentityVerifier verifier, URI source) {
    return verifier.trustLists().stream()
        .filter(list -> list.source().equals(source))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aRevocationReachesCachedCertificatesInTheBackground() throws Exception {
    IdentityVerifier verifier = start();
    verified(verifier, call());
    clock.advance(Duration.ofHours(1));
    web.files.put(CRL, administrator.crl(carrier.certificate()));
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () ->
                status(verifier, CRL)
                    .expires()
                    .get()
                    .equals(clock.instant().plus(administrator.lifetime)));
    assertUntrusted(verifier, "revoked");
    assertThat(web.fetches).containsOnlyOnce(X5U, administrator.crlSignerUrl);
  }

  @Test
  void itRevokesIntermediatesRootsAndCertificatesThatNameNoCrl() throws Exception {
    certify(issuing);
    for (TestAuthority revoked : List.of(carrier, issuing, root)) {
      web.files.put(CRL, administrator.crl(revoked.certificate()));
      assertUntrusted(start(), "revoked");
    }
  }

  @Test
  void aPathThatNamesNoCrlIsHeldToThoseThatOthersName() throws Exception {
    TestAuthority first = carrier;
    certify(root);
    web.files.put(CRL, administrator.crl(carrier.certificate()));
    URI other = URI.create("https://certs.example/other");
    web.files.put(other, first.chainPem().getBytes(UTF_8));
    IdentityVerifier verifier = start();
    verified(verifier, call(other));
    assertUntrusted(verifier, "revoked");
  }

  @Test
  void aCrlOfAnyOtherSignerIsRefused() throws Exception {
    var impostor = new TestAdministrator(SITE, clock);
    web.files.put(CRL, impostor.crl());
    assertUntrusted(start(), "not signed by the policy administrator");
    for (TestAuthority signer :
        List.of(
            impostor.crlSigner,
            issuing,
            administrator.listSigner,
            administrator.root.listSigner(
                "Expired", KeyUsage.cRLSign, clock.instant().minus(Duration.ofDays(366))))) {
      impostor.crlSigner = signer;
      web.files.put(CRL, impostor.crl());
      web.files.put(impostor.crlSignerUrl, signer.chainPem().getBytes(UTF_8));
      assertUntrusted(start(), "not signed by the policy administrator");
    }
  }

  @Test
  void aCaListOfAnyOtherSignerIsRefused() throws Exception {
    var impostor = new TestAdministrator(SITE, clock);
    web.files.put(CA_LIST, impostor.caList(6, root.chain()));
    assertUntrusted(start(), "No CA list: it is not signed by the policy administrator");
    for (TestAuthority signer : List.of(impostor.listSigner, administrator.crlSigner, carrier)) {
      impostor.listSigner = signer;
      web.files.put(CA_LIST, impostor.caList(6, root.chain()));
      web.files.put(impostor.listSignerUrl, signer.chainPem().getBytes(UTF_8));
      assertUntrusted(start(settings().policyAdministrator(root.chain())), "No CA list");
    }
  }

  @Test
  void theAdministratorsRootVouchesForNoCaller() {
    certify(administrator.root);
    assertUntrusted(start(), "No valid chain");
  }

  @Test
  void aPartialCrlIsRefused() throws Exception {
    var someReasons = new ReasonFlags(ReasonFlags.keyCompromise);
    for (var scope :
        List.of(
            new IssuingDistributionPoint(null, false, true, null, true, false),
            new IssuingDistributionPoint(null, false, false, someReasons, true, false))) {
      administrator.scope = scope;
      web.files.put(CRL, administrator.crl());
      assertUntrusted(start(), "partial list");
    }
  }

  @Test
  void signersThatAreGivenAreNotFetched() {
    web.files.keySet().removeAll(administrator.signers().keySet());
    var signers =
        List.of(administrator.crlSigner.certificate(), administrator.listSigner.certificate());
    verified(start(settings().policyAdministrator(signers)), call());
    assertThat(web.fetches).containsOnly(CA_LIST, X5U, CRL);
  }

  @Test
  void aCasOwnCrlCountsAndOnlyACaMayDoWithoutIt() {
    TestAuthority apart = issuing(OWN_CRL);
    certify(apart, TestAuthority.revocationListAt(CRL));
    verified(start(), call());
    var tomorrow = clock.instant().plus(Duration.ofDays(1));
    var revoking = root.revoke(clock.instant(), tomorrow, apart.certificate());
    web.files.put(OWN_CRL, X509Codec.pem(List.of(revoking)).getBytes(UTF_8));
    assertUntrusted(start(), "revoked");

    certify(issuing, TestAuthority.revocationListAt(OWN_CRL));
    assertUntrusted(start(), "No CRL from " + OWN_CRL);
    var empty = issuing.revoke(clock.instant(), tomorrow);
    web.files.put(OWN_CRL, X509Codec.pem(List.of(empty)).getBytes(UTF_8));
    IdentityVerifier verifier = start();
    verified(verifier, call());
    assertThat(verifier.trustLists()).map(TrustListStatus::source).containsOnly(CA_LIST, CRL);
  }

  @Test
  void aCaThatLeavesTheListLosesItsCachedCertificatesUntilItReturns() throws Exception {
    IdentityVerifier verifier = start();
    verified(verifier, call());
    web.files.put(
        CA_LIST, administrator.caList(6, TestAuthority.root("Other", clock.instant()).chain()));
    renewUntil(verifier, Kind.CERTIFICATE_UNTRUSTED.toString());
    web.files.put(CA_LIST, administrator.caList(7, root.chain()));
    renewUntil(verifier, "verified");
  }

  /** A renewal that the timer had begun may still bring the copy before. */
  private void renewUntil(IdentityVerifier verifier, String outcome) {
    verifier.renewTrustLists().join();
    verifier.renewTrustLists().join();
    IdentityVerdict verdict = verifier.verify(call()).join();
    assertThat(verdict instanceof IdentityFailure failure ? failure.kind().toString() : "verified")
        .isEqualTo(outcome);
  }

  @Test
  void olderListsAreRefusedAlsoAfterARestart() throws Exception {
    byte[] olderCrl = administrator.crl();
    web.files.put(CRL, administrator.crl(carrier.certificate()));
    assertUntrusted(start(settings().keepListsIn(directory)), "revoked");

    web.files.put(CRL, olderCrl);
    web.files.put(CA_LIST, administrator.caList(4, List.of()));
    IdentityVerifier restarted = start(settings().keepListsIn(directory));
    assertUntrusted(restarted, "revoked");
    assertThat(status(restarted, CRL).problem().get()).contains("older than number 3");
    assertThat(status(restarted, CA_LIST).problem().get()).contains("older than sequence 5");
  }

  @Test
  void theLastGoodCopiesCarryARestartThroughAnOutageUntilTheyAreStale() throws Exception {
    verified(start(settings().keepListsIn(directory)), call());
    web.files.keySet().retainAll(List.of(X5U));
    Files.writeString(directory.resolve("damaged.list"), "format=1\nkind=\\u12");
    IdentityVerifier restarted = start(settings().keepListsIn(directory));
    verified(restarted, call());
    assertThat(restarted.trustLists()).hasSize(2).allMatch(list -> list.problem().isPresent());

    clock.advance(Duration.ofDays(1));
    assertUntrusted(restarted, "No CA list");
    web.files.put(CA_LIST, administrator.caList(6, root.chain()));
    restarted.renewTrustLists().join();
    restarted.renewTrustLists().join();
    assertUntrusted(restarted, "No CRL");
    web.files.put(CRL, administrator.crl());
    renewUntil(restarted, "verified");
  }

  @Test
  void aStoredCopyIsVerifiedAgain() {
    verified(start(settings().keepListsIn(directory)), call());
    web.files.keySet().retainAll(List.of(X5U));
    var another = new TestAdministrator(SITE, clock);
    var settings = IdentityVerifier.builder().policyAdministrator(another.root.chain());
    settings
        .caList(CA_LIST)
        .keepListsIn(directory)
        .certificates(web)
        .replayCapacity(64)
        .clock(clock);
    assertUntrusted(start(settings), "No CA list");
  }

  @Test
  void aCachedCertificateIsRefusedWhileItsCrlIsStale() throws Exception {
    administrator.lifetime = Duration.ofMinutes(10);
    web.files.put(CRL, administrator.crl());
    IdentityVerifier verifier = start();
    verified(verifier, call());
    clock.advance(Duration.ofMinutes(10));
    assertUntrusted(verifier, "went stale");
    web.files.put(CRL, administrator.crl());
    clock.advance(Duration.ofSeconds(30));
    verified(verifier, call());
    assertThat(web.fetches).containsOnlyOnce(X5U);
  }

  @Test
  void aCrlThatHasNeverComeIsReportedMissing() {
    web.files.remove(CRL);
    IdentityVerifier verifier = start();
    assertUntrusted(verifier, "No CRL");
    assertThat(status(verifier, CRL).expires()).isEmpty();
    assertThat(status(verifier, CRL).problem().get()).contains("404");
  }

  @Test
  void copiesInTheFirstFormatStillOpen() throws Exception {
    Path kept = Path.of("src/test/resources/formats/lists-1");
    var settings =
        IdentityVerifier.builder()
            .policyAdministrator(PemFiles.certificates(kept.resolve("pa.pem")))
            .caList(CA_LIST)
            .keepListsIn(kept)
            .certificates(new MemorySource());
    assertThat(start(settings.replayCapacity(1).clock(clock)).trustLists())
        .hasSize(2)
        .allMatch(list -> list.expires().get().equals(clock.instant().plus(Duration.ofDays(1))));
  }

  @Test
  void aCopyThatCannotBeKeptIsUsedAndReported() throws Exception {
    Path file = Files.createFile(directory.resolve("not-a-directory"));
    IdentityVerifier verifier = start(settings().keepListsIn(file));
    verified(verifier, call());
    assertThat(status(verifier, CRL).problem().get()).contains("cannot be kept");
  }

  @Test
  void aCaListMayBeAFileWithTheBareToken() throws Exception {
    String token = new String(web.files.remove(CA_LIST), UTF_8).split("\"", -1)[3];
    Path file = Files.writeString(directory.resolve("list.jwt"), token + "\n");
    verified(start(settings().caList(file.toUri())), call());
  }

  @Test
  void aSuppliedIndirectCrlMustBeTheAdministrators() throws Exception {
    IdentityVerifier verifier = start(settings().withoutFetchingRevocationLists());
    verified(verifier, call());
    verifier.replaceRevocationLists(
        X509Codec.revocationLists(administrator.crl(carrier.certificate())));
    var forged = X509Codec.revocationLists(new TestAdministrator(SITE, clock).crl());
    assertThatThrownBy(() -> verifier.replaceRevocationLists(forged))
        .hasMessageContaining("not signed by the policy administrator");
    assertThatThrownBy(settings().revocationLists(forged)::build)
        .isInstanceOf(IllegalArgumentException.class);
    assertUntrusted(verifier, "revoked");
    assertThat(web.fetches).doesNotContain(CRL);
  }

  @Test
  void replacedAnchorsAndAdministratorsReachCachedCertificates() {
    web.files.remove(CA_LIST);
    IdentityVerifier verifier = start(settings().trust(root.chain()));
    verified(verifier, call());
    verifier.replaceTrust(List.of());
    assertUntrusted(verifier, "No CA list");
    verifier.replaceTrust(root.chain());
    verified(verifier, call());
    verifier.replacePolicyAdministrator(new TestAdministrator(SITE, clock).root.chain());
    assertUntrusted(verifier, "not signed by the policy administrator");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://certs.example/a",
        "https://certs.example:8444/a",
        "https://certs.example/a?b",
        "https://certs.example/a#b",
        "https://user@certs.example/a"
      })
  void anX5uThatBreaksTheRulesIsNotFetched(URI url) {
    web.files.put(url, web.files.get(X5U));
    assertThat(refused(start(), call(url), Kind.CERTIFICATE_UNAVAILABLE).detail())
        .contains("SHAKEN");
    assertThat(web.fetches).doesNotContain(url);
  }

  @Test
  void aCertificateIsKeptForADayAndRenewedBeforeItsEnd() throws Exception {
    administrator.lifetime = Duration.ofDays(9);
    publish();
    IdentityVerifier verifier = start();
    verified(verifier, call());
    clock.advance(Duration.ofHours(21));
    verified(verifier, call());
    assertThat(web.fetches).containsOnlyOnce(X5U);

    byte[] chain = web.files.remove(X5U);
    clock.advance(Duration.ofHours(1));
    verified(verifier, call());
    verified(verifier, call());
    assertThat(web.fetches).filteredOn(X5U::equals).hasSize(2);
    web.files.put(X5U, chain);
    clock.advance(Duration.ofHours(1));
    verified(verifier, call());
    web.files.remove(X5U);
    clock.advance(Duration.ofHours(20));
    verified(verifier, call());
    assertThat(web.fetches).filteredOn(X5U::equals).hasSize(3);
  }
}
