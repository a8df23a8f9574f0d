package dev.proxychain.jainsip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.Scheme;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.util.Map;
import javax.sip.ClientTransaction;
import javax.sip.Dialog;
import javax.sip.ResponseEvent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The client on a real stack, against a proxy whose every message the test writes. */
class AuthenticatingClientTest {
  private static final String DIGEST =
      "Proxy-Authenticate: Digest realm=\"example.com\", nonce=\"n1\", qop=\"auth\"";

  private final UdpPeer proxy = new UdpPeer();
  private final UdpPeer elsewhere = new UdpPeer();
  private final RecordingListener application = new RecordingListener();
  private TestStack own;
  private AuthenticatingClient client;

  @AfterEach
  void stop() {
    proxy.close();
    elsewhere.close();
    own.close();
  }

  @Test
  void aRetryHasTheNextCseqANewBranchAndTheApplicationsData() throws Exception {
    start(Map.of(), Scheme.DIGEST);
    ClientTransaction first = transaction("INVITE", proxy);
    first.setApplicationData("mine");
    first.getDialog().setApplicationData("my dialog");
    SentRequest sent = client.send(first);

    WireMessage challenged = take(proxy, "1 INVITE");
    proxy.respond(challenged, 407, DIGEST);
    assertThat(take(proxy, "1 ACK").header("Via")).isEqualTo(challenged.header("Via"));
    WireMessage retry = take(proxy, "2 INVITE");
    proxy.respond(retry, 200);

    assertThat(retry.header("Via")).isNotEqualTo(challenged.header("Via"));
    assertThat(retry.header("To")).doesNotContain("tag");
    ResponseEvent ok = application.nextResponse();
    assertThat(ok.getResponse().getStatusCode()).isEqualTo(200);
    assertThat(ok.getClientTransaction()).isSameAs(sent.transaction()).isNotSameAs(first);
    assertThat(ok.getClientTransaction().getApplicationData()).isEqualTo("mine");
    assertThat(ok.getDialog().getApplicationData()).isEqualTo("my dialog");
    assertThat(AuthenticatingClient.failure(ok)).isEmpty();
  }

  @Test
  void aDialogThatTheApplicationMadeIsMadeAgainForTheRetry() throws Exception {
    start(Map.of(TestStack.DIALOGS, "off"), Scheme.DIGEST);
    ClientTransaction first = transaction("INVITE", proxy);
    own.provider.getNewDialog(first).setApplicationData("my dialog");
    client.send(first);

    proxy.respond(take(proxy, "1 INVITE"), 407, DIGEST);
    proxy.respond(take(proxy, "2 INVITE"), 200);

    assertThat(application.nextResponse().getDialog().getApplicationData()).isEqualTo("my dialog");
  }

  @Test
  void theAckRepeatsDigestCredentialsAndAByeIsRetriedInItsDialog() throws Exception {
    start(Map.of(), Scheme.DIGEST);
    client.send(transaction("INVITE", proxy));
    proxy.respond(take(proxy, "1 INVITE"), 407, DIGEST);
    WireMessage invite = take(proxy, "2 INVITE");
    proxy.respond(invite, 200);
    Dialog dialog = acknowledge();
    assertThat(take(proxy, "2 ACK").credentials()).hasSize(1).isEqualTo(invite.credentials());

    client.send(own.provider.getNewClientTransaction(dialog.createRequest("BYE")));
    WireMessage bye = take(proxy, "3 BYE");
    assertThat(bye.credentials()).singleElement().asString().contains("nc=00000002");
    proxy.respond(bye, 407, DIGEST.replace("n1", "n2") + ", stale=true");
    WireMessage retry = take(proxy, "4 BYE");
    proxy.respond(retry, 200);

    assertThat(retry.credentials()).singleElement().asString().contains("n2", "nc=00000001");
    assertThat(retry.header("To")).isEqualTo(bye.header("To"));
    assertThat(application.nextResponse().getResponse().getStatusCode()).isEqualTo(200);
  }

  @Test
  void whatBypassesTheProxyCarriesNoneOfItsCredentials() throws Exception {
    start(Map.of(), Scheme.PROXYCHAIN, Scheme.DIGEST);
    client.send(transaction("INVITE", proxy));
    WireMessage first = take(proxy, "1 INVITE");
    assertThat(first.credentials()).singleElement().asString().startsWith("PC ");
    proxy.respond(first, 407, DIGEST);
    // The callee's Contact, with no Record-Route.
    elsewhere.respond(take(proxy, "2 INVITE"), 200);

    Dialog dialog = acknowledge();
    client.send(own.provider.getNewClientTransaction(dialog.createRequest("BYE")));
    client.send(transaction("MESSAGE", elsewhere));

    assertThat(take(elsewhere, "2 ACK").credentials()).isEmpty();
    assertThat(take(elsewhere, "3 BYE").credentials()).isEmpty();
    assertThat(take(elsewhere, "1 MESSAGE").credentials()).isEmpty();
  }

  @Test
  void aCancelWaitsForAProvisionalResponseAndNamesTheLatestAttempt() throws Exception {
    start(Map.of(), Scheme.DIGEST);
    SentRequest sent = client.send(transaction("INVITE", proxy));
    proxy.respond(take(proxy, "1 INVITE"), 407, DIGEST);
    WireMessage retry = take(proxy, "2 INVITE");

    sent.cancel();
    client.send(transaction("OPTIONS", proxy));
    take(proxy, "1 OPTIONS");
    assertThat(proxy.received(message -> message.isRequest("CANCEL"))).isEmpty();
    proxy.respond(retry, 180);

    WireMessage cancel = take(proxy, "2 CANCEL");
    assertThat(cancel.header("Via")).isEqualTo(retry.header("Via"));
    assertThat(cancel.credentials()).isEmpty();
  }

  @Test
  void aChallengeThatCrossesACancelEndsTheCallWith487() throws Exception {
    start(Map.of(), Scheme.DIGEST);
    SentRequest sent = client.send(transaction("INVITE", proxy));
    WireMessage invite = take(proxy, "1 INVITE");
    proxy.respond(invite, 100);
    sent.cancel();
    take(proxy, "1 CANCEL");

    proxy.respond(invite, 407, DIGEST);

    ResponseEvent end = application.nextResponse();
    assertThat(end.getResponse().getStatusCode()).isEqualTo(487);
    assertThat(AuthenticatingClient.failure(end)).isEmpty();
    assertThat(sent.transaction().getRequest().getHeader("Proxy-Authorization")).isNull();
  }

  @Test
  void aFalseProxyIsToldFromAPlainDigestServer() throws Exception {
    start(Map.of(), Scheme.PROXYCHAIN);
    String forged =
        "Proxy-Authenticate: PC v=2, realm=example.com, proxy=east, l=10, exp=0, i=10,"
            + " np=2021222324252627, nda=%1$s, hmac=%1$s".formatted("ab".repeat(16));

    client.send(transaction("MESSAGE", proxy));
    proxy.respond(take(proxy, "1 MESSAGE"), 407, forged);
    assertFails(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);

    client.send(transaction("OPTIONS", proxy));
    proxy.respond(take(proxy, "1 OPTIONS"), 407, DIGEST);
    assertFails(ChallengeOutcome.NO_USABLE_CHALLENGE);
  }

  @Test
  void aRejectedPasswordIsReported() throws Exception {
    start(Map.of(), Scheme.DIGEST);
    client.send(transaction("MESSAGE", proxy));

    proxy.respond(take(proxy, "1 MESSAGE"), 407, DIGEST);
    proxy.respond(take(proxy, "2 MESSAGE"), 407, DIGEST);

    assertFails(ChallengeOutcome.CREDENTIALS_REJECTED);
  }

  @Test
  void aClientThatHearsNoResponsesSendsNothing() throws Exception {
    own = new TestStack("udp", Map.of());
    client = new AuthenticatingClient(alice(Scheme.PROXYCHAIN), proxy.address());

    assertThatIllegalStateException()
        .isThrownBy(() -> client.send(transaction("MESSAGE", proxy)))
        .withMessageContaining("wrap(listener)");
  }

  private void start(Map<String, String> settings, Scheme... schemes) throws Exception {
    own = new TestStack("udp", settings);
    client = new AuthenticatingClient(alice(schemes), proxy.address());
    own.provider.addSipListener(client.wrap(application));
  }

  private static ClientAuthenticator alice(Scheme... schemes) {
    return ClientAuthenticator.builder("alice", "example.com")
        .password("secret")
        .schemes(schemes)
        .build();
  }

  private ClientTransaction transaction(String method, UdpPeer nextHop) throws Exception {
    TextRequest request =
        nextHop
            .request(method, "alice")
            .replace(nextHop.hostPort(), "127.0.0.1:" + own.address.getPort())
            .with("Route", "<sip:" + nextHop.hostPort() + ";lr>");
    return own.provider.getNewClientTransaction(TestStack.parse(request.text()));
  }

  private Dialog acknowledge() throws Exception {
    ResponseEvent ok = application.nextResponse();
    ok.getDialog().sendAck(client.createAck(ok));
    return ok.getDialog();
  }

  private static WireMessage take(UdpPeer peer, String cseq) {
    return peer.take(message -> message.header("CSeq").equals(cseq));
  }

  private void assertFails(ChallengeOutcome outcome) throws InterruptedException {
    ResponseEvent event = application.nextResponse();
    assertThat(event.getResponse().getStatusCode()).isEqualTo(407);
    assertThat(AuthenticatingClient.failure(event)).contains(outcome);
  }
}
