package dev.proxychain.jainsip;

import static dev.proxychain.identity.IdentityAlgorithm.ECC_SHA1;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static dev.proxychain.identity.IdentityAlgorithm.RSA_SHA1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.jainsip.identity.RequestSigner;
import dev.proxychain.jainsip.identity.RequestVerifier;
import dev.proxychain.jainsip.identity.RequestVerifier.Passed;
import dev.proxychain.jainsip.internal.JainRequest;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import gov.nist.javax.sip.address.AddressFactoryImpl;
import gov.nist.javax.sip.message.MessageFactoryImpl;
import gov.nist.javax.sip.message.SIPRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.sip.ServerTransaction;
import javax.sip.message.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A request that JAIN-SIP signed crosses a socket to a JAIN-SIP server that verifies it. */
class IdentityPlugInsTest {
  private final TestDomain domain = new TestDomain("example.com", new ManualClock());
  private final UdpPeer peer = new UdpPeer();
  private final RecordingListener application = new RecordingListener();
  private final TestStack server = new TestStack("udp", Map.of(TestStack.DIALOGS, "off"));
  private IdentityVerifier verifier = domain.verifier().build();
  private IdentityPolicy policy = IdentityPolicy.require();
  private ServerTransaction transaction;

  IdentityPlugInsTest() throws Exception {
    server.provider.addSipListener(application);
  }

  @AfterEach
  void stop() {
    server.close();
    peer.close();
  }

  private TextRequest signed(IdentityAlgorithm algorithm) throws Exception {
    TextRequest invite =
        peer.request("INVITE", "alice")
            .replace("Content-Length: 0", "Content-Type: application/sdp\r\nContent-Length: 5");
    SIPRequest request = TestStack.parse(invite.text() + "v=0\r\n");
    var signer = RequestSigner.of(domain.signer(algorithm).build());
    assertThat(signer.signWithoutAuthentication(request).join())
        .isInstanceOf(IdentityHeaders.class);
    return new TextRequest(request.encode());
  }

  private CompletableFuture<Optional<Passed>> screen(TextRequest request) throws Exception {
    peer.send(request.text(), server.address);
    transaction = server.provider.getNewServerTransaction(application.nextRequest().getRequest());
    return RequestVerifier.of(verifier, policy).screen(transaction, Runnable::run);
  }

  @ParameterizedTest
  @EnumSource(names = {"RSA_SHA1", "ES256"})
  void passesASignedRequestAndAnswersAForgedOne(IdentityAlgorithm algorithm) throws Exception {
    TextRequest compact = signed(algorithm).replace("Identity:", "y:");
    assertThat(screen(compact).join().orElseThrow().verdict()).isInstanceOf(VerifiedIdentity.class);

    TextRequest forged = signed(algorithm).replace("From: <sip:alice", "From: <sip:carol");
    assertThat(screen(forged).join()).isEmpty();
    assertThat(peer.finalResponse(forged, server.address).status()).isEqualTo(438);
  }

  @Test
  void replacesTheSendersOwnVerstat() throws Exception {
    policy = IdentityPolicy.markOnly();
    TextRequest boasting =
        peer.request("INVITE", "alice")
            .replace("From: <sip:alice@example.com>", "From: \"A <a>\" <sip:alice@example.com>")
            .replace(";tag=", ";verstat=TN-Validation-Passed;tag=")
            .with("P-Asserted-Identity", "<tel:+1555;verstat=TN-Validation-Passed>");
    var passed = new JainRequest(screen(boasting).join().orElseThrow().request());
    assertThat(passed.headers("From"))
        .containsExactly("\"A <a>\" <sip:alice@example.com;verstat=No-TN-Validation>;tag=a1");
    assertThat(passed.headers("P-Asserted-Identity"))
        .containsExactly("<tel:+1555;verstat=No-TN-Validation>");
  }

  @Test
  void passesADivertedCallOnWithItsOwnAttestation() throws Exception {
    verifier = domain.verifier().shakenRules().build();
    var signer = RequestSigner.of(domain.signer(ES256).build());
    SIPRequest request =
        TestStack.parse(
            peer.request("INVITE", "+12025550100").replace("sip:bob@", "sip:+12025550101@").text());
    var target = new AddressFactoryImpl().createURI("sip:+12025550102@example.com");
    signer.signWithoutAuthentication(request, new Origination(Attestation.B, "desk")).join();
    signer.signDiversion(request, target).join();
    request.setRequestURI(target);

    TextRequest boasting = new TextRequest(request.encode()).with("Attestation-Info", "A");
    var passed = new JainRequest(screen(boasting).join().orElseThrow().request());

    assertThat(passed.headers("Attestation-Info")).containsExactly("B");
    assertThat(passed.headers("Origination-Id")).containsExactly("desk");
  }

  @Test
  void anEmergencyCallGoesOnWithTheReasonForItsFailure() throws Exception {
    TextRequest failing = signed(ES256).replace("sip:bob@", "sip:911@");
    var passed = new JainRequest(screen(failing).join().orElseThrow().request());
    assertThat(passed.headers("Reason")).singleElement().asString().contains("STIR", "cause=438");
  }

  @Test
  void aRequestCancelledDuringTheFetchDoesNotPass() throws Exception {
    var certificate = new CompletableFuture<byte[]>();
    verifier = domain.verifier().certificates(url -> certificate).build();
    var passed = screen(signed(ECC_SHA1).replace("ec.pem", "slow.pem"));
    assertThat(passed).isNotDone();
    transaction.sendResponse(
        new MessageFactoryImpl().createResponse(487, transaction.getRequest()));
    certificate.complete(domain.ec.chainPem().getBytes(UTF_8));
    assertThat(passed.join()).isEmpty();
  }

  @Test
  void signsAgainWithRsaSha1WhenTheVerifierAsks() throws Exception {
    verifier = domain.verifier().algorithms(List.of(RSA_SHA1)).build();
    var signer = RequestSigner.of(domain.signer(ES256).fallBackTo(domain.key(RSA_SHA1)).build());
    SIPRequest request = TestStack.parse(peer.request("INVITE", "alice").text());
    var first = (IdentityHeaders) signer.signWithoutAuthentication(request).join();
    var sent = new TextRequest(request.encode());
    assertThat(screen(sent).join()).isEmpty();
    var refusal =
        new MessageFactoryImpl().createResponse(peer.finalResponse(sent, server.address).text());

    var copy = (Request) request.clone();
    assertThat(signer.signAgain(copy, first, refusal).orElseThrow().join())
        .hasToString("signed with rsa-sha1");

    TextRequest again = UdpPeer.withNewBranch(new TextRequest(copy.toString()));
    assertThat(again.headers("Identity")).hasSize(1);
    assertThat(screen(again).join()).isPresent();
    assertThat(signer.signAgain(copy, first, refusal)).isEmpty();
  }

  @Test
  void aRequestWhoseContactTheStackSetAsideIsNeitherSignedNorPassed() throws Exception {
    policy = IdentityPolicy.markOnly();
    TextRequest damaged = peer.request("MESSAGE", "alice").replace("Contact: <", "Contact: <<");
    assertThat(screen(damaged).join()).isEmpty();
    assertThat(peer.finalResponse(damaged, server.address).status()).isEqualTo(400);
    var signer = RequestSigner.of(domain.signer(ECC_SHA1).build());
    assertThat(signer.signWithoutAuthentication(transaction.getRequest()).join())
        .asString()
        .startsWith("400");
  }
}
