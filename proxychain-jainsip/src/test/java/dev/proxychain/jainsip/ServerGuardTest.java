package dev.proxychain.jainsip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Authenticator;
import dev.proxychain.Header;
import dev.proxychain.Scheme;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import gov.nist.javax.sip.DialogTimeoutEvent;
import gov.nist.javax.sip.SipListenerExt;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.sip.Dialog;
import javax.sip.RequestEvent;
import javax.sip.ServerTransaction;
import javax.sip.SipListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A guarded UAS on an application's own stack, called by a peer that has none. */
class ServerGuardTest {
  private final TestIssuer issuer = new TestIssuer().user("alice", "secret");
  private final Authenticator authenticator =
      Authenticator.builder().credentials(issuer).role(Authenticator.Role.ENDPOINT).build();
  private final RecordingListener application = new RecordingListener();
  private final UdpPeer phone = new UdpPeer();
  private TestStack server;

  private record Call(TextRequest invite, WireMessage ok, Dialog dialog) {}

  @AfterEach
  void stop() {
    phone.close();
    server.close();
  }

  @Test
  void aRegistrarChallengesWith401AndLearnsTheUser() throws Exception {
    start();
    Caller alice = alice(Scheme.PROXYCHAIN);

    send(alice.answered(alice.request("REGISTER")));

    RequestEvent event = application.nextRequest();
    assertThat(ServerGuard.user(event)).get().hasToString("alice@example.com");
    assertThat(event.getRequest().getHeader("Authorization")).isNull();
    assertThat(((SIPRequest) event.getRequest()).getApplicationData()).isNull();
    assertThat(phone.received(message -> message.status() == 401)).hasSize(1);
  }

  @Test
  void malformedCredentialsGet400FromAStackWithItsStockParser() throws Exception {
    start();

    for (String value :
        List.of(
            "PC v=\"2\", realm=\"example.com",
            "PC v=\"2\", =\"example.com\"",
            "PC v=\"2\", realm=\"example.com\", username=\"alice\", username=\"bob\"",
            "Digest realm=\"example.com\", nonce=\"a\", nonce=\"b\"",
            "Digest realm=\"example.com\" nonce=\"a\"",
            "Digest realm=\"example.com\", nonce=\"" + "a".repeat(4096) + "\"")) {
      TextRequest request = phone.request("MESSAGE", "alice").with("Authorization", value);
      assertThat(phone.exchange(request, server.address).status()).as(value).isEqualTo(400);
    }

    assertNothingElseArrived();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\\", "\"a\\ \""})
  void aUserCannotShowTheGuardOneAddressAndTheApplicationAnother(String displayName)
      throws Exception {
    start();
    Caller alice = alice(Scheme.DIGEST);
    String twoFaced =
        displayName + " <sip:bob@example.com>;p=\" <sip:alice@example.com>;q=\";r=\"\\\"\"";
    TextRequest register =
        alice
            .answered(alice.request("REGISTER"))
            .replace("To: <sip:alice@example.com>", "To: " + twoFaced);

    assertThat(phone.exchange(register, server.address).text())
        .startsWith("SIP/2.0 400 Ambiguous To");

    assertNothingElseArrived();
  }

  @Test
  void anExemptionGoesByThePacketsSourceAndNotByVia() throws Exception {
    start(Map.of(), guard -> guard.exempt((request, source) -> source.equals(phone.address())));
    try (var stranger = new UdpPeer()) {
      TextRequest forged = phone.request("MESSAGE", "pbx").replace(";branch", ";rport;branch");
      assertThat(stranger.exchange(forged, server.address).status()).isEqualTo(401);
    }

    send(phone.request("OPTIONS", "pbx"));

    RequestEvent event = application.nextRequest();
    assertThat(event.getRequest().getMethod()).isEqualTo("OPTIONS");
    assertThat(ServerGuard.user(event)).isEmpty();
  }

  @Test
  void aRequestThatWaitedReachesANonReentrantListenerOnceOnTheEventThread() throws Exception {
    start();
    TextRequest invite = heldInvite();
    send(invite);

    issuer.release();

    respond(application.nextRequest(), 486);
    assertThat(phone.finalResponse(invite, server.address).status()).isEqualTo(486);
    assertNothingElseArrived();
    assertThat(application.threads).containsExactly("EventScannerThread");
  }

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void aCancelDuringAFetchEndsTheInviteUnseen(String automaticDialogs) throws Exception {
    start(Map.of(TestStack.DIALOGS, automaticDialogs), guard -> guard.executor(Runnable::run));
    TextRequest invite = heldInvite();

    assertThat(phone.exchange(Dialogs.cancel(invite), server.address).status()).isEqualTo(200);
    assertThat(phone.finalResponse(invite, server.address).status()).isEqualTo(487);
    issuer.release();

    assertThat(phone.exchange(invite, server.address).status()).isEqualTo(487);
    assertThat(phone.exchange(Dialogs.cancel(invite), server.address).status()).isEqualTo(200);
    assertNothingElseArrived();
  }

  @Test
  void aRetransmissionWithNoTransactionIsNoSecondRequest() throws Exception {
    start(TestStack.TUNED, guard -> guard);
    Caller alice = alice(Scheme.PROXYCHAIN);
    TextRequest message = alice.answered(alice.request("MESSAGE"));
    send(message);
    application.nextRequest();

    send(message);

    assertNothingElseArrived();
  }

  @Test
  void aRefusedRequestLeavesTheDialogAsItWas() throws Exception {
    start();
    Caller alice = alice(Scheme.PROXYCHAIN);
    Call call = call(alice);
    TextRequest hijack =
        Dialogs.fromCaller("INVITE", 9000, call.invite, call.ok)
            .replace("<sip:alice@" + phone.hostPort(), "<sip:mallory@" + phone.hostPort());

    assertThat(phone.exchange(hijack, server.address).status()).isEqualTo(401);

    assertThat(call.dialog.getRemoteSeqNumber()).isEqualTo(2);
    assertThat(call.dialog.getRemoteTarget().toString()).contains("alice");
    assertNothingElseArrived();
    send(alice.opening(Dialogs.fromCaller("BYE", 3, call.invite, call.ok)));
    assertThat(application.nextRequest().getDialog()).isSameAs(call.dialog);
  }

  @Test
  void aForeignFromPassesOnlyInADialogThatIsKnown() throws Exception {
    start(
        Map.of(TestStack.DIALOGS, "off"),
        guard -> guard.knownDialogs(request -> request.toString().contains("tag=known")));
    Caller alice = alice(Scheme.PROXYCHAIN);
    TextRequest bye = alice.request("BYE").replace("From: <sip:alice", "From: <sip:sales");
    String to = "To: <sip:bob@example.com>";

    assertThat(alice.complete(bye.replace(to, to + ";tag=unknown")).status()).isEqualTo(403);
    send(alice.opening(Dialogs.retry(bye.replace(to, to + ";tag=known"))));

    assertThat(ServerGuard.user(application.nextRequest()).orElseThrow().address()).isEmpty();
  }

  @Test
  void theListenerOfAnotherStackLetsNothingThrough() throws Exception {
    server = new TestStack("udp", TestStack.TUNED);
    try (var other = new TestStack("udp", Map.of())) {
      server.provider.addSipListener(
          ServerGuard.of(authenticator).protect(other.stack, application));
    }

    send(phone.request("INVITE", "alice"));
    send(phone.request("ACK", "alice"));

    assertThat(application.nextRequest().getRequest().getMethod()).isEqualTo("ACK");
  }

  @Test
  void aStackTakesOneGuard() throws Exception {
    assertThat(start()).isNotInstanceOf(SipListenerExt.class);

    assertThatIllegalStateException()
        .isThrownBy(() -> ServerGuard.of(authenticator).protect(server.stack, application))
        .withMessageContaining("protected already");
  }

  @Test
  void anExtendedListenerStillHearsOfDialogTimeouts() throws Exception {
    List<DialogTimeoutEvent> heard = new ArrayList<>();
    class Extended extends RecordingListener implements SipListenerExt {
      @Override
      public void processDialogTimeout(DialogTimeoutEvent event) {
        heard.add(event);
      }
    }
    server = new TestStack("udp", Map.of());
    var event = new DialogTimeoutEvent(this, null, DialogTimeoutEvent.Reason.AckNotReceived);

    SipListener guarded = ServerGuard.of(authenticator).protect(server.stack, new Extended());
    server.provider.addSipListener(guarded);
    ((SipListenerExt) guarded).processDialogTimeout(event);

    assertThat(heard).containsExactly(event);
  }

  private SipListener start() throws Exception {
    return start(Map.of(), guard -> guard);
  }

  private SipListener start(Map<String, String> settings, UnaryOperator<ServerGuard.Builder> setUp)
      throws Exception {
    server = new TestStack("udp", settings);
    SipListener guarded =
        setUp.apply(ServerGuard.builder(authenticator)).build().protect(server.stack, application);
    server.provider.addSipListener(guarded);
    return guarded;
  }

  private Caller alice(Scheme scheme) {
    return new Caller(phone, server.address, "alice", "secret", scheme);
  }

  private void send(TextRequest request) {
    phone.send(request.text(), server.address);
  }

  /** Sends an INVITE with good credentials, which waits until the issuer is released. */
  private TextRequest heldInvite() {
    Caller alice = alice(Scheme.DIGEST);
    TextRequest invite = alice.answered(alice.request("INVITE"));
    issuer.hold();
    send(invite);
    await().atMost(UdpPeer.PATIENCE).until(() -> issuer.fetches() == 1);
    return invite;
  }

  private Call call(Caller caller) throws Exception {
    TextRequest invite = caller.answered(caller.request("INVITE"));
    send(invite);
    Dialog dialog = respond(application.nextRequest(), 200).getDialog();
    WireMessage ok = phone.finalResponse(invite, server.address);
    send(Dialogs.fromCaller("ACK", 2, invite, ok));
    assertThat(application.nextRequest().getRequest().getMethod()).isEqualTo("ACK");
    return new Call(invite, ok, dialog);
  }

  private ServerTransaction respond(RequestEvent event, int status) throws Exception {
    ServerTransaction transaction = server.provider.getNewServerTransaction(event.getRequest());
    SIPResponse response = ((SIPRequest) event.getRequest()).createResponse(status);
    response.setToTag("server");
    Messages.add(
        response, new Header("Contact", "<sip:127.0.0.1:" + server.address.getPort() + ">"));
    transaction.sendResponse(response);
    return transaction;
  }

  /** A request that takes two round trips overtakes nothing that was sent before it. */
  private void assertNothingElseArrived() throws Exception {
    issuer.user("marker", "secret");
    var marker = new Caller(phone, server.address, "marker", "secret", Scheme.PROXYCHAIN);
    send(marker.answered(marker.request("OPTIONS")));
    assertThat(application.nextRequest().getRequest().getMethod()).isEqualTo("OPTIONS");
    assertThat(application.requests).isEmpty();
  }
}
