package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.invite;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.trust.Authority;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertificateTrustTest {
  private static final URI URL = URI.create("https://certs.example.com/chain.pem");
  private static final URI CRL_URL = URI.create("http://ca.example.com/list.crl");

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner signer = domain.signer(ECC_SHA256).build();
  private final TestAuthority intermediate = domain.root.intermediate("Issuing", clock.instant());
  private final Map<URI, CompletableFuture<byte[]>> served = new ConcurrentHashMap<>();
  private final List<URI> fetches = new CopyOnWriteArrayList<>();
  private final IdentityVerifier.Builder verifying =
      domain
          .verifier()
          .certificates(
              new CertificateSource() {
                @Override
                public CompletableFuture<byte[]> certificates(URI url) {
                  fetches.add(url);
                  return served.getOrDefault(
                      url, CompletableFuture.failedFuture(new IOException("404\nforged line")));
                }

                @Override
                public CompletableFuture<byte[]> revocationList(URI url) {
                  return certificates(url);
                }
              });

  private TextRequest call() {
    return signed(signer, invite()).replace(TestDomain.EC_URL.toString(), URL.toString());
  }

  private TestAuthority issuedBy(TestAuthority issuer, Extension... extensions) {
    return issuer.issue("example.com", TestDomain.keys("P-256"), clock.instant(), extensions);
  }

  private void serve(URI url, List<?> items) {
    served.put(url, completedFuture(X509Codec.pem(items).getBytes(UTF_8)));
  }

  private Instant inMinutes(int minutes) {
    return clock.instant().plus(Duration.ofMinutes(minutes));
  }

  private void assertUntrusted(IdentityVerifier verifier, String why) {
    assertThat(refused(verifier, call(), Kind.CERTIFICATE_UNTRUSTED).detail()).contains(why);
  }

  @Test
  void readsDerAndPemWithIntermediates() throws Exception {
    served.put(URL, completedFuture(domain.ec.certificate().getEncoded()));
    verified(verifying.build(), call());
    TestAuthority leaf = issuedBy(intermediate);
    serve(URL, leaf.chain());
    assertThat(verified(verifying.build(), call()).certificate()).isEqualTo(leaf.certificate());
    served.put(URL, completedFuture("<html>".getBytes(UTF_8)));
    refused(verifying.build(), call(), Kind.CERTIFICATE_UNAVAILABLE);
  }

  @Test
  void refusesChainsThatDoNotLeadToAnAnchor() {
    TestAuthority impostor = TestAuthority.root("Test root", clock.instant());
    for (List<?> chain :
        List.of(
            List.of(issuedBy(intermediate).certificate()),
            List.of(issuedBy(impostor).certificate(), impostor.certificate()),
            List.of(issuedBy(impostor).certificate(), domain.root.certificate()),
            issuedBy(
                    domain.root.issue(
                        "no-ca.example", TestAuthority.keyPair("P-256"), inMinutes(0)))
                .chain())) {
      serve(URL, chain);
      assertUntrusted(verifying.build(), "No valid chain");
    }
  }

  @Test
  void aPinnedCertificateNeedsNoAnchorAndNoFetch() {
    var stranger = issuedBy(TestAuthority.root("Unknown", clock.instant()));
    assertUntrusted(verifying.preload(URL, stranger.chain()).build(), "No valid chain");
    verified(verifying.pin(URL, stranger.certificate()).build(), call());
    assertThat(fetches).isEmpty();
    assertThatThrownBy(IdentityVerifier.builder()::build).hasMessageContaining("Nobody is trusted");
  }

  @Test
  void theCertificateMustBeValidAtDateAndNow() {
    TextRequest early = call();
    Instant tomorrow = inMinutes(24 * 60 + 1);
    serve(URL, domain.root.issue("example.com", TestDomain.keys("P-256"), tomorrow).chain());
    clock.advance(Duration.ofMinutes(2));
    IdentityVerifier verifier = verifying.build();
    refused(verifier, early, Kind.CERTIFICATE_UNTRUSTED);
    verified(verifier, call());

    Instant lastYear = inMinutes(1).minus(TestAuthority.LIFETIME);
    serve(URL, domain.root.issue("example.com", TestDomain.keys("P-256"), lastYear).chain());
    verifier = verifying.build();
    verified(verifier, call());
    TextRequest late = call();
    clock.advance(Duration.ofMinutes(2));
    refused(verifier, late, Kind.CERTIFICATE_UNTRUSTED);
  }

  @Test
  void suppliedCrlsReachCachedCertificatesAndIntermediates() {
    TestAuthority leaf = issuedBy(intermediate);
    serve(URL, leaf.chain());
    var empty = intermediate.revoke(inMinutes(0), inMinutes(5));
    IdentityVerifier verifier = verifying.revocationLists(List.of(empty)).build();
    verified(verifier, call());
    clock.advance(Duration.ofMinutes(6));
    assertUntrusted(verifier, "past its next update");
    for (var revoking :
        List.of(
            intermediate.revoke(inMinutes(0), inMinutes(5), leaf.certificate()),
            domain.root.revoke(inMinutes(0), inMinutes(5), intermediate.certificate()))) {
      verifier.replaceRevocationLists(List.of());
      verified(verifier, call());
      verifier.replaceRevocationLists(List.of(revoking));
      assertUntrusted(verifier, "revoked");
    }
  }

  @Test
  void distributionPointsMustAnswerWithTheIssuersCrl() {
    TestAuthority leaf = issuedBy(domain.root, TestAuthority.revocationListAt(CRL_URL));
    serve(URL, leaf.chain());
    assertUntrusted(verifying.build(), "No CRL");
    var impostor = TestAuthority.root("Test root", clock.instant());
    serve(CRL_URL, List.of(impostor.revoke(inMinutes(0), inMinutes(5))));
    assertUntrusted(verifying.build(), "No CRL");

    serve(CRL_URL, List.of(domain.root.revoke(inMinutes(0), inMinutes(5))));
    IdentityVerifier verifier = verifying.build();
    verified(verifier, call());
    clock.advance(Duration.ofMinutes(5));
    serve(CRL_URL, List.of(domain.root.revoke(inMinutes(0), inMinutes(5), leaf.certificate())));
    assertUntrusted(verifier, "revoked");
    verified(verifying.withoutFetchingRevocationLists().build(), call());
  }

  @Test
  void certificatesAndFailuresAreCachedForTheirTimes() {
    IdentityVerifier verifier = verifying.build();
    assertThat(refused(verifier, call(), Kind.CERTIFICATE_UNAVAILABLE).detail())
        .endsWith("404?forged line");
    serve(URL, domain.ec.chain());
    refused(verifier, call(), Kind.CERTIFICATE_UNAVAILABLE);
    assertThat(fetches).hasSize(1);
    clock.advance(Duration.ofSeconds(30));
    verified(verifier, call());
    clock.advance(Duration.ofMinutes(59));
    verified(verifier, call());
    assertThat(fetches).hasSize(2);
    clock.advance(Duration.ofMinutes(1));
    verified(verifier, call());
    assertThat(fetches).hasSize(3);
  }

  @Test
  void beingBusyIsNotCached() {
    IdentityVerifier verifier = verifying.build();
    served.put(URL, CompletableFuture.failedFuture(new RejectedExecutionException()));
    refused(verifier, call(), Kind.UNAVAILABLE);
    serve(URL, domain.ec.chain());
    verified(verifier, call());
  }

  @Test
  void aSlowHostIsAskedOnceAndDelaysOnlyItsOwnCallers() {
    IdentityVerifier verifier = verifying.build();
    served.put(URL, new CompletableFuture<>());
    TextRequest request = call();
    var waiting = IntStream.range(0, 256).mapToObj(n -> verifier.verify(request)).toList();
    refused(verifier, request, Kind.UNAVAILABLE);
    verified(verifier, signed(signer, invite()));
    assertThat(waiting).noneMatch(CompletableFuture::isDone);

    served.get(URL).complete(domain.ec.chainPem().getBytes(UTF_8));
    assertThat(waiting).allMatch(verdict -> verdict.join() instanceof VerifiedIdentity);
    assertThat(fetches).containsExactly(URL);
  }

  @Test
  void cheapChecksComeBeforeAnyFetchOrWorker() {
    IdentityVerifier overloaded =
        verifying
            .executor(
                task -> {
                  throw new RejectedExecutionException();
                })
            .build();
    refused(overloaded, call().replace("00:00:00 GMT", "09:00:00 GMT"), Kind.STALE_DATE);
    refused(overloaded, call().replace("sha256", "md5"), Kind.ALGORITHM_UNSUPPORTED);
    assertThat(fetches).isEmpty();
    refused(overloaded, signed(signer, invite()), Kind.UNAVAILABLE);
  }

  @Test
  void aCacheHitTakesTheMinimumResponseTime() {
    Duration minimum = Duration.ofMillis(200);
    IdentityVerifier verifier = verifying.minimumResponseTime(minimum).build();
    TextRequest request = signed(signer, invite());
    verified(verifier, request);
    long start = System.nanoTime();
    verified(verifier, request);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(minimum);
  }

  @Test
  void pemFilesSayWhatIsWrong(@TempDir Path directory) throws IOException {
    Path key = Files.writeString(directory.resolve("key.pem"), domain.ec.keyPem());
    Path chain = Files.writeString(directory.resolve("chain.pem"), domain.ec.chainPem());
    assertThat(PemFiles.privateKey(key)).isEqualTo(domain.ec.key());
    assertThat(PemFiles.certificates(chain)).isEqualTo(domain.ec.chain());
    assertThatThrownBy(() -> PemFiles.privateKey(chain)).hasMessageContaining("no unencrypted");
    assertThatThrownBy(() -> PemFiles.certificates(key)).hasMessageContaining("key.pem is not");
  }

  @Test
  void aCaCannotShedOrSwapItsProviderCode() {
    var carrier =
        domain.root.intermediate(
            "Carrier",
            clock.instant(),
            TestAuthority.numbers(new TnAuthList(List.of("1234"), List.of())));
    serve(
        URL,
        issuedBy(carrier, TestAuthority.numbers(new TnAuthList(List.of("5678"), List.of())))
            .chain());
    assertUntrusted(verifying.build(), "provider code that its CA lacks");
    var oneNumber = new TnAuthList(List.of(), List.of(new TnAuthList.Range("12155551212", 1)));
    serve(URL, issuedBy(carrier, TestAuthority.numbers(oneNumber)).chain());
    assertThat(verified(verifying.build(), call()).serviceProviderCode()).hasValue("1234");
  }

  @ParameterizedTest
  @CsvSource({"com, true", "example.com, true", "ample.com, false", "a.example.com, false"})
  void nameConstraintsBindTheCallersDomainWhereverItIsNamed(String subtree, boolean within)
      throws Exception {
    GeneralSubtree[] subtrees = {new GeneralSubtree(new GeneralName(GeneralName.dNSName, subtree))};
    for (boolean permitting : List.of(true, false)) {
      var names =
          permitting ? new NameConstraints(subtrees, null) : new NameConstraints(null, subtrees);
      var limited =
          domain.root.intermediate(
              "Limited", clock.instant(), Extension.create(Extension.nameConstraints, true, names));
      // This certificate has the domain as its common name only.
      var named = limited.intermediate("example.com", clock.instant());
      assertThat(
              Authority.of(named.chain()).covers(Party.ofDomain("sip:a@example.com"), ECC_SHA256))
          .isEqualTo(within == permitting);
    }
  }

  @Test
  void aDistributionPointThatCannotBeAskedRefusesTheCertificate() {
    var ldap = TestAuthority.revocationListAt(URI.create("ldap://ca.example.com/list"));
    serve(URL, issuedBy(domain.root, ldap).chain());
    assertUntrusted(verifying.build(), "No CRL distribution point uses http");
  }

  @Test
  void copiesOfACertificateNeitherEvictItNorFetchItsCrlAgain() {
    TestAuthority leaf = issuedBy(domain.root, TestAuthority.revocationListAt(CRL_URL));
    serve(CRL_URL, List.of(domain.root.revoke(inMinutes(0), inMinutes(5))));
    serve(URL, leaf.chain());
    URI copy = URI.create(URL + "?copy");
    serve(copy, leaf.chain());
    IdentityVerifier verifier = verifying.build();
    TextRequest genuine = call();
    verified(verifier, genuine);
    verified(verifier, genuine.replace(".pem>", ".pem?copy>"));
    for (int n = 0; n < 4096; n++) {
      refused(verifier, genuine.replace(".pem>", ".pem?" + n + ">"), Kind.CERTIFICATE_UNAVAILABLE);
    }
    verified(verifier, call());
    verified(verifier, genuine.replace(".pem>", ".pem?copy>"));
    assertThat(fetches).containsOnlyOnce(URL, CRL_URL).filteredOn(copy::equals).hasSize(2);
  }
}
