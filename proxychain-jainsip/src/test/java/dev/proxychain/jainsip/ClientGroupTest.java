package dev.proxychain.jainsip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.lang.ref.WeakReference;
import java.util.Map;
import javax.sip.ResponseEvent;
import javax.sip.SipListener;
import javax.sip.message.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many accounts behind one listener, against a carrier whose every message the test writes. */
class ClientGroupTest {
  // As NIST's ShootmeAuth example writes it.
  private static final String CHALLENGE =
      "Proxy-Authenticate: Digest realm=\"nist.gov\",nonce=\"n1\",opaque=\"\",stale=FALSE,algorithm=MD5";

  private final UdpPeer carrier = new UdpPeer();
  private final RecordingListener application = new RecordingListener();
  private final ClientGroup group = new ClientGroup();
  private TestStack own;

  @AfterEach
  void stop() {
    carrier.close();
    own.close();
  }

  @Test
  void clientsThatWrapEachOthersListenerMakeOneLayer() throws Exception {
    own = new TestStack("udp", Map.of());
    var first = new AuthenticatingClient(account("first"), carrier.address());
    AuthenticatingClient last = first;
    SipListener listener = first.wrap(application);
    for (int n = 0; n < 100_000; n++) {
      last = new AuthenticatingClient(account("user" + n), carrier.address());
      listener = last.wrap(listener);
    }
    own.provider.addSipListener(listener);

    first.send(own.provider.getNewClientTransaction(request("REGISTER")));
    assertLogsInAs("first");
    last.send(own.provider.getNewClientTransaction(request("REGISTER")));
    assertLogsInAs("user99999");
  }

  @Test
  void eachRequestIsAnsweredByTheAccountThatSentIt() throws Exception {
    start("on");

    client("alice").send(own.provider.getNewClientTransaction(request("REGISTER")));
    client("bob").sendStatelessly(own.provider, request("REGISTER"));

    assertLogsInAs("alice");
    assertLogsInAs("bob");
  }

  @Test
  void anAccountIsGoneOnceItsRequestsAreOver() throws Exception {
    start("on");
    var account = new WeakReference<>(sendAs("alice"));
    assertLogsInAs("alice");

    long deadline = System.nanoTime() + UdpPeer.PATIENCE.toNanos() / 2;
    while (account.get() != null && System.nanoTime() < deadline) {
      System.gc();
    }

    assertThat(account.get()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void aStatelessInvitesChallengeIsAcknowledged(String automaticDialogs) throws Exception {
    start(automaticDialogs);
    client("alice").sendStatelessly(own.provider, request("INVITE"));
    WireMessage challenged = take("1 INVITE");

    carrier.respond(challenged, 407, CHALLENGE);
    WireMessage ack = take("1 ACK");
    WireMessage retry = take("2 INVITE");
    carrier.respond(challenged, 407, CHALLENGE);
    assertThat(take("1 ACK").text()).isEqualTo(ack.text());
    carrier.respond(retry, 200);

    assertThat(ack.header("Via")).isEqualTo(challenged.header("Via"));
    assertThat(ack.header("To")).endsWith("tag=peer");
    assertThat(retry.header("Via")).isNotEqualTo(challenged.header("Via"));
    assertThat(application.nextResponse().getResponse().getStatusCode()).isEqualTo(200);
  }

  @Test
  void aLostStatelessRetryIsSentAgainUnchanged() throws Exception {
    start("on");
    AuthenticatingClient client = client("alice");
    Request request = request("MESSAGE");
    client.sendStatelessly(own.provider, request);
    WireMessage challenged = take("1 MESSAGE");
    carrier.respond(challenged, 407, CHALLENGE);
    WireMessage lost = take("2 MESSAGE");

    client.sendStatelessly(own.provider, request);
    assertThat(take("2 MESSAGE").text()).isEqualTo(lost.text());
    carrier.respond(challenged, 407, CHALLENGE);
    assertThat(take("2 MESSAGE").text()).isEqualTo(lost.text());

    carrier.respond(lost, 200);
    assertThat(application.nextResponse().getResponse().getStatusCode()).isEqualTo(200);
  }

  @Test
  void aStatelessRequestReportsAWrongPassword() throws Exception {
    start("on");
    client("alice").sendStatelessly(own.provider, request("MESSAGE"));

    carrier.respond(take("1 MESSAGE"), 407, CHALLENGE);
    carrier.respond(take("2 MESSAGE"), 407, CHALLENGE);

    assertThat(AuthenticatingClient.failure(application.nextResponse()))
        .contains(ChallengeOutcome.CREDENTIALS_REJECTED);
  }

  @Test
  void aNextHopThatIsNotTheCarriersGetsNoAnswer() throws Exception {
    start("on");
    group.client(account("alice"), own.address).sendStatelessly(own.provider, request("MESSAGE"));

    carrier.respond(take("1 MESSAGE"), 407, CHALLENGE);

    assertThat(AuthenticatingClient.failure(application.nextResponse()))
        .contains(ChallengeOutcome.NO_USABLE_CHALLENGE);
    assertThat(carrier.received(message -> !message.credentials().isEmpty())).isEmpty();
  }

  @Test
  void aGroupThatHearsNoResponsesSendsNothing() throws Exception {
    own = new TestStack("udp", Map.of());

    assertThatIllegalStateException()
        .isThrownBy(() -> sendAs("alice"))
        .withMessageContaining("wrap(listener)");
  }

  private void start(String automaticDialogs) throws Exception {
    own = new TestStack("udp", Map.of(TestStack.DIALOGS, automaticDialogs));
    own.provider.addSipListener(group.wrap(application));
  }

  private static ClientAuthenticator account(String name) {
    return ClientAuthenticator.forAnyRealm(name).password("pass").build();
  }

  private AuthenticatingClient client(String name) {
    return group.client(account(name), carrier.address());
  }

  private ClientAuthenticator sendAs(String name) throws Exception {
    ClientAuthenticator account = account(name);
    group.client(account, carrier.address()).sendStatelessly(own.provider, request("REGISTER"));
    return account;
  }

  private Request request(String method) throws Exception {
    return TestStack.parse(
        carrier
            .request(method, "BigGuy")
            .replace(carrier.hostPort(), "127.0.0.1:" + own.address.getPort())
            .with("Route", "<sip:" + carrier.hostPort() + ";lr>")
            .text());
  }

  private WireMessage take(String cseq) {
    return carrier.take(message -> message.header("CSeq").equals(cseq));
  }

  private void assertLogsInAs(String name) throws InterruptedException {
    // A transaction retransmits on a slow machine, so only a call's first copy counts.
    WireMessage first =
        carrier.take(message -> carrier.received(other -> isRetryOf(other, message)).isEmpty());
    carrier.respond(first, 407, CHALLENGE);
    WireMessage retry = carrier.take(message -> isRetryOf(message, first));
    carrier.respond(retry, 200);

    assertThat(retry.credentials())
        .singleElement()
        .asString()
        .contains("username=\"" + name + "\"", "realm=\"nist.gov\"", "opaque=\"\"");
    ResponseEvent ok = application.nextResponse();
    assertThat(ok.getResponse().getStatusCode()).isEqualTo(200);
  }

  private static boolean isRetryOf(WireMessage retry, WireMessage first) {
    return retry.header("CSeq").startsWith("2 ")
        && retry.header("Call-ID").equals(first.header("Call-ID"));
  }
}
