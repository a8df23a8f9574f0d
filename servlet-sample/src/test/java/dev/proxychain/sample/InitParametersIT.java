package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample's servlet with the optional parameters set. */
class InitParametersIT {
  private static final TestDomain DOMAIN = new TestDomain("example.com", Clock.systemUTC());
  private static final UdpPeer GATEWAY = new UdpPeer();

  @TempDir static Path folder;
  private static SampleDeployment sample;

  @BeforeAll
  static void deploy() throws Exception {
    sample = new SampleDeployment();
    Map<String, String> parameters = new HashMap<>(sample.settings());
    Map.of(
            "role", "proxy",
            "schemes", "digest",
            "digest-algorithms", "SHA-256, MD5",
            "domains", "voip.example.net",
            "methods", "INVITE OPTIONS",
            "trust", GATEWAY.hostPort())
        .forEach((name, value) -> parameters.put("proxychain." + name, value));
    Map.of(
            "key", file("key.pem", DOMAIN.ec.keyPem()),
            "certificate", file("chain.pem", DOMAIN.ec.chainPem()),
            "url", TestDomain.EC_URL.toString(),
            "attestation", "B",
            "roots", file("root.pem", DOMAIN.root.chainPem()),
            "policy", "reject-invalid")
        .forEach((name, value) -> parameters.put("proxychain.identity." + name, value));
    sample.container.deploy(EdgeProxyServlet.class, parameters);
    sample.awaitConnected();
  }

  @AfterAll
  static void stop() throws Exception {
    GATEWAY.close();
    sample.close();
  }

  @Test
  void theRoleSchemesAndAlgorithmsShapeTheChallenge() {
    Caller caller = sample.caller("alice", Scheme.PROXYCHAIN);

    WireMessage response = exchange(sample.phone, caller.opening(caller.request("REGISTER")));

    assertThat(response.headers("Proxy-Authenticate"))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("Digest").contains("SHA-256"),
            second -> assertThat(second).startsWith("Digest").contains("MD5"));
  }

  @Test
  void aFurtherDomainCountsAsTheRealm() {
    Caller caller = sample.caller("carol", Scheme.DIGEST);
    TextRequest request = caller.request("OPTIONS");

    assertThat(caller.complete(request.replace("carol@example.com", "carol@voip.example.net")))
        .extracting(WireMessage::status)
        .isEqualTo(200);
  }

  @Test
  void aUsersRequestIsSigned() {
    Caller caller = sample.caller("dave", Scheme.DIGEST);

    WireMessage forwarded = forwarded(sample.phone, caller.answered(caller.request("OPTIONS")));

    assertThat(DOMAIN.verifier().build().verify(forwarded.asRequest()).join())
        .isInstanceOfSatisfying(
            VerifiedIdentity.class,
            identity -> assertThat(identity.attestation()).contains(Attestation.B));
  }

  @Test
  void aTrustedPeerAndAnUnlistedMethodAreVerifiedInPlaceOfAuthenticated() {
    WireMessage fromGateway = forwarded(GATEWAY, GATEWAY.request("OPTIONS", "erin"));
    WireMessage unlisted = forwarded(sample.phone, sample.phone.request("MESSAGE", "erin"));
    TextRequest forged = GATEWAY.request("OPTIONS", "erin").with("Identity", "nonsense");

    assertThat(fromGateway.header("From")).contains("verstat=No-TN-Validation");
    assertThat(unlisted.headers("Identity")).isEmpty();
    assertThat(exchange(GATEWAY, forged).status()).isBetween(400, 438).isNotEqualTo(407);
  }

  private static WireMessage exchange(UdpPeer peer, TextRequest request) {
    return peer.exchange(request, sample.container.address());
  }

  private static WireMessage forwarded(UdpPeer peer, TextRequest request) {
    assertThat(exchange(peer, request).status()).isEqualTo(200);
    return sample.pbx.take(message -> message.isCopyOf(request));
  }

  private static String file(String name, String text) throws Exception {
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
