package dev.proxychain.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Arrival;
import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.servlet.ServletAuthenticator;
import dev.proxychain.servlet.ServletUserAgent;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.servlet.sip.SipFactory;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipServletResponse;
import javax.servlet.sip.SipSession;
import javax.servlet.sip.SipURI;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A servlet as Alice's user agent. The raw callee is her server, and checks the bytes it gets. */
class UserAgentTest extends ContainerCase {
  private static final byte[] SDP = "v=0\r\ns=é\r\n".getBytes(UTF_8);

  private final List<WireMessage> accepted = new CopyOnWriteArrayList<>();
  private final List<String> answered = new CopyOnWriteArrayList<>();
  private volatile int inviteStatus;

  @BeforeEach
  void serve() {
    accepted.clear();
    answered.clear();
    inviteStatus = 200;
    PlainServlet.finalResponses.clear();
    callee.onMessage(this::check);
    login(Scheme.PROXYCHAIN);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void aCallIsChallengedOnceAndItsRetryKeepsEverything(Scheme scheme) throws Exception {
    login(scheme);
    SipServletRequest invite = request("INVITE");
    invite.setContent(SDP, "application/sdp");
    invite.addHeader("X-Note", "one");
    invite.addHeader("X-Note", "two");
    invite.setAttribute("leg", "first");

    SipServletResponse ok = send(invite);
    assertThat(ok.getStatus()).isEqualTo(200);
    assertThat(ok.getRequest().getAttribute("leg")).isEqualTo("first");
    ok.createAck().send();
    assertThat(send(ok.getSession().createRequest("BYE")).getStatus()).isEqualTo(200);

    WireMessage retry = accepted.get(0);
    assertThat(retry.asRequest().body()).isEqualTo(SDP);
    assertThat(retry.asRequest().requestUri()).isEqualTo("sip:bob@example.com");
    assertThat(retry.headers("X-Note")).containsExactly("one", "two");
    assertThat(retry.items("Route")).hasSize(1);
    assertThat(retry.credentials()).hasSize(1);
    assertThat(answered).hasSize(3);
  }

  @Test
  void aChallengeInsideADialogIsAnswered() throws Exception {
    SipServletResponse ok = send(request("INVITE"));
    ok.createAck().send();
    issuer.cache().revoke("alice");

    assertThat(send(ok.getSession().createRequest("BYE")).getStatus()).isEqualTo(200);
    assertThat(answered).hasSize(4);
  }

  @Test
  void aRegistrationKeepsItsContactAndLaterRequestsSkipTheChallenge() throws Exception {
    SipServletRequest register = request("REGISTER");
    register.addHeader("Contact", "<sip:alice@127.0.0.1:5999>;expires=60");

    assertThat(send(register).getStatus()).isEqualTo(200);
    assertThat(send(request("MESSAGE")).getStatus()).isEqualTo(200);

    assertThat(accepted.get(0).headers("Contact")).singleElement().asString().contains(":5999");
    assertThat(answered).hasSize(3);
  }

  @Test
  void theRetryIsTheRequestToCancel() throws Exception {
    inviteStatus = 180;
    SipServletRequest invite = request("INVITE");
    PlainServlet.agent.send(invite);
    eventually(() -> invite.getSession().getState() == SipSession.State.EARLY);
    letContainerCatchUp();

    ServletUserAgent.latest(invite).createCancel().send();

    WireMessage cancel = callee.take(message -> message.isRequest("CANCEL"));
    assertThat(cancel.header("CSeq")).isEqualTo("2 CANCEL");
  }

  @Test
  void aChallengeThatProvesNothingIsReportedAndNotAnswered() throws Exception {
    callee.onMessage(
        request ->
            callee.respond(
                request, 407, "Proxy-Authenticate: Digest realm=\"example.com\", nonce=\"n\""));

    SipServletResponse response = send(request("MESSAGE"));

    assertThat(ServletUserAgent.failure(response)).contains(ChallengeOutcome.NO_USABLE_CHALLENGE);
    assertThat(callee.received(message -> !message.header("CSeq").equals("1 MESSAGE"))).isEmpty();
  }

  @Test
  void anotherNextHopGetsNoProxychainHeader() throws Exception {
    SipFactory factory = container.factory();
    PlainServlet.agent.send(
        factory.createRequest(
            factory.createApplicationSession(),
            "MESSAGE",
            "sip:alice@example.com",
            "sip:eve@" + phone.hostPort()));

    assertThat(phone.take(message -> message.isRequest("MESSAGE")).credentials()).isEmpty();
  }

  @Test
  void theOtherEndIsChallengedUntilItsDialogIsTrusted() throws Exception {
    application(request -> request.createResponse(200).send());
    SipServletResponse ok = send(request("INVITE"));
    ok.createAck().send();
    callee.take(message -> message.isRequest("ACK"));

    assertThat(fromServer("INFO", 1)).isEqualTo(407);
    ServletAuthenticator.trustDialog(ok.getSession());
    assertThat(fromServer("BYE", 2)).isEqualTo(200);
  }

  private int fromServer(String method, int sequence) {
    var request = Dialogs.fromCallee(method, sequence, accepted.get(0), callee);
    return callee.exchange(request, container.address()).status();
  }

  private void login(Scheme scheme) {
    ClientAuthenticator client =
        ClientAuthenticator.builder("alice", "example.com")
            .password("secret")
            .schemes(scheme)
            .build();
    PlainServlet.agent = new ServletUserAgent(client, server());
  }

  private SipURI server() {
    SipURI uri = container.factory().createSipURI(null, "127.0.0.1");
    uri.setPort(callee.address().getPort());
    return uri;
  }

  private SipServletRequest request(String method) throws Exception {
    SipFactory factory = container.factory();
    String to = method.equals("REGISTER") ? "sip:alice@example.com" : "sip:bob@example.com";
    SipServletRequest request =
        factory.createRequest(
            factory.createApplicationSession(), method, "sip:alice@example.com", to);
    request.pushRoute(server());
    return request;
  }

  private static SipServletResponse send(SipServletRequest request) throws Exception {
    PlainServlet.agent.send(request);
    SipServletResponse response =
        PlainServlet.finalResponses.poll(UdpPeer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(response).as("a final response").isNotNull();
    return response;
  }

  private void check(WireMessage message) {
    // Loopback loses nothing, so a retransmission needs no second answer.
    if (message.status() != 0
        || !core.covers(message.asRequest().method())
        || answered.contains(message.header("Via"))) {
      return;
    }
    answered.add(message.header("Via"));
    Verdict verdict =
        core.authenticate(message.asRequest(), Arrival.from(message.source()), Runnable::run)
            .join();
    if (verdict instanceof Verdict.Rejection rejection) {
      callee.respond(
          message,
          rejection.status(),
          rejection.headers().stream()
              .map(h -> h.name() + ": " + h.value())
              .toArray(String[]::new));
    } else {
      accepted.add(message);
      callee.respond(message, message.isRequest("INVITE") ? inviteStatus : 200);
    }
  }
}
