package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Header;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.Passport;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.servlet.RequestHandler;
import dev.proxychain.servlet.ServletIdentity;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.WireMessage;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Signatures that the container writes are checked from the bytes, and the other way round. */
class IdentityTest extends ContainerCase {
  private final TestDomain domain = new TestDomain("example.com", Clock.systemUTC());
  private final List<IdentityVerdict> verdicts = new CopyOnWriteArrayList<>();
  private ServletIdentity identity;

  @BeforeEach
  void open() {
    verdicts.clear();
    identity = new ServletIdentity();
  }

  @AfterEach
  void close() {
    identity.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"ES256", "RSA_SHA1"})
  void whatIsSignedVerifiesAtTheNextHop(IdentityAlgorithm algorithm) {
    signWith(algorithm);

    WireMessage forwarded = forwarded(alice.answered(withOffer(alice.request("INVITE"))));

    assertThat(domain.verifier().build().verify(forwarded.asRequest()).join())
        .isInstanceOfSatisfying(
            VerifiedIdentity.class,
            caller -> assertThat(caller.address()).isEqualTo("sip:alice@example.com"));
  }

  @Test
  void anAnonymousCallIsNotSignedAndAStaleDateIsRefused() {
    signWith(IdentityAlgorithm.ES256);
    TextRequest anonymous =
        alice.request("INVITE").replace("alice@example.com", "anonymous@anonymous.invalid");
    TextRequest stale = alice.request("INVITE").with("Date", "Mon, 01 Jan 2001 00:00:00 GMT");

    assertThat(forwarded(alice.answered(anonymous)).headers("Identity")).isEmpty();
    assertThat(alice.complete(stale).status()).isEqualTo(403);
  }

  @ParameterizedTest
  @EnumSource(names = {"ES256", "RSA_SHA1"})
  void onlyAnUnalteredSignedRequestPasses(IdentityAlgorithm algorithm) {
    verifyWith(domain.verifier().executor(ForkJoinPool.commonPool()), IdentityPolicy.require());
    TextRequest compact = signed(algorithm).replace("\nIdentity:", "\ny:");

    assertThat(exchange(alice.request("INVITE")).status()).isEqualTo(428);
    assertThat(exchange(signed(algorithm).replace("To: <sip:bob", "To: <sip:eve")).status())
        .isEqualTo(438);
    eventually(() -> container.sessions() == 0);
    forwarded(signed(algorithm));
    forwarded(new TextRequest(compact.text().replace("\nIdentity-Info:", "\nn:")));

    assertThat(verdicts).hasSize(2).allMatch(VerifiedIdentity.class::isInstance);
  }

  @Test
  void theVerdictReplacesAForgedVerstatAndTheCallGoesOn() {
    verifyWith(domain.verifier(), IdentityPolicy.markOnly());
    String forged = "sip:alice@example.com;verstat=TN-Validation-Passed";
    TextRequest invite =
        alice
            .request("INVITE")
            .replace("sip:alice@example.com", forged)
            .replace(";tag=a1", ";tag=a1;Verstat=TN-Validation-Passed")
            .with("P-Asserted-Identity", "\"Bank\" <" + forged + ">");

    var call = new Call(phone, container.address(), callee, invite, 200);

    assertThat(call.inviteAtCallee().text()).doesNotContain("Passed");
    assertThat(call.inviteAtCallee().header("From")).contains("No-TN-Validation", "tag=a1");
    assertThat(call.inviteAtCallee().header("P-Asserted-Identity"))
        .contains("Bank", "No-TN-Validation");
    TextRequest bye = call.fromCaller("BYE");
    assertThat(bye.text()).contains("Passed");
    assertThat(forwarded(bye).text()).doesNotContain("Passed");
  }

  @Test
  void aUserCannotClaimAVerstat() {
    signWith(IdentityAlgorithm.ES256);
    TextRequest invite =
        alice
            .request("INVITE")
            .replace("tag=a1", "tag=a1;verstat=Passed")
            .with("Attestation-Info", "A");

    WireMessage forwarded = forwarded(alice.answered(invite));

    assertThat(forwarded.text()).doesNotContain("Passed", "Attestation-Info");
    assertThat(forwarded.headers("Identity")).hasSize(1);
  }

  @Test
  void theSignedAttestationReplacesAForgedOne() {
    verifyWith(domain.verifier(), IdentityPolicy.require());
    var call =
        Passport.shaken(
            "sip:alice@example.com",
            List.of("sip:bob@example.com"),
            new Origination(Attestation.C, "gw"));
    var signed = (IdentityHeaders) domain.signer(IdentityAlgorithm.ES256).build().sign(call).join();

    WireMessage forwarded =
        forwarded(
            alice
                .request("INVITE")
                .with("Identity", signed.identity())
                .with("Attestation-Info", "A"));

    assertThat(forwarded.headers("Attestation-Info")).containsExactly("C");
    assertThat(forwarded.headers("Origination-Id")).containsExactly("gw");
  }

  @Test
  void anEmergencyCallGoesOnWithTheReasonForItsFailure() {
    verifyWith(domain.verifier(), IdentityPolicy.require());

    WireMessage forwarded =
        forwarded(signed(IdentityAlgorithm.ES256).replace("sip:bob@", "sip:911@"));

    assertThat(forwarded.header("Reason")).contains("STIR", "cause=438");
  }

  @Test
  void registerIsNotVerified() {
    verifyWith(domain.verifier(), IdentityPolicy.require());

    forwarded(alice.request("REGISTER"));

    assertThat(verdicts).isEmpty();
  }

  @Test
  void aCancelDuringVerificationEndsTheInvite() {
    var release = new CompletableFuture<Void>();
    Executor held =
        task -> {
          var unused = release.thenRun(task);
        };
    verifyWith(domain.verifier().executor(held), IdentityPolicy.markOnly());
    TextRequest invite = signed(IdentityAlgorithm.ES256);
    send(invite);
    eventually(() -> !seen.isEmpty());

    exchange(Dialogs.cancel(invite));
    assertThat(phone.finalResponse(invite, container.address()).status()).isEqualTo(487);
    release.complete(null);

    eventually(() -> container.sessions() == 0);
    assertThat(verdicts).as("what the handler was given").isEmpty();
    assertThat(callee.received(message -> true)).isEmpty();
  }

  private void signWith(IdentityAlgorithm algorithm) {
    IdentitySigner signer = domain.signer(algorithm).executor(ForkJoinPool.commonPool()).build();
    RequestHandler proxy = ScriptedServlet.proxyingTo(callee.address());
    application(request -> identity.sign(request, signer, proxy));
  }

  private void verifyWith(IdentityVerifier.Builder builder, IdentityPolicy policy) {
    IdentityVerifier verifier = builder.build();
    RequestHandler proxy = ScriptedServlet.proxyingTo(callee.address());
    RequestHandler recording =
        request -> {
          ServletIdentity.verdict(request).ifPresent(verdicts::add);
          proxy.handle(request);
        };
    configure(settings -> settings.exempt(request -> true));
    application(request -> identity.verify(request, verifier, policy, recording));
  }

  private TextRequest signed(IdentityAlgorithm algorithm) {
    TextRequest request = withOffer(alice.request("INVITE"));
    var result = domain.signer(algorithm).build().signWithoutAuthentication(request).join();
    for (Header header : ((IdentityHeaders) result).headers()) {
      request = request.with(header.name(), header.value());
    }
    return request;
  }

  private WireMessage forwarded(TextRequest request) {
    send(request);
    return callee.take(message -> message.isCopyOf(request));
  }

  private static TextRequest withOffer(TextRequest request) {
    return request
        .replace("Content-Length: 0\r\n\r\n", "Content-Length: 5\r\n\r\nv=0\r\n")
        .with("Content-Type", "application/sdp");
  }
}
