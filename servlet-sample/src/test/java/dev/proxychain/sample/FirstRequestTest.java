package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.DigestAlgorithm;
import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.WireMessage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.servlet.ServletException;
import javax.servlet.sip.SipApplicationSession;
import org.junit.jupiter.api.Test;

/** Requests outside a dialog, at a proxy, a registrar and a UAS. */
class FirstRequestTest extends ContainerCase {

  @Test
  void rejectedRequestsLeaveNoSessions() {
    var impostor = caller("alice", "guess", Scheme.PROXYCHAIN);
    for (String method : List.of("INVITE", "REGISTER", "MESSAGE", "OPTIONS", "PUBLISH")) {
      TextRequest request = alice.request(method).with("Event", "presence");
      assertThat(exchange(request).status()).as(method).isIn(401, 407);
      TextRequest forged = impostor.opening(alice.request(method).with("Event", "presence"));
      assertThat(exchange(forged).status()).as(method).isEqualTo(403);
    }
    // A flood acknowledges nothing.
    TextRequest unacknowledged = alice.request("INVITE");
    send(unacknowledged);
    phone.take(message -> message.status() == 407 && message.answers(unacknowledged));

    eventually(() -> container.sessions() == 0);
    assertThat(seen).isEmpty();

    send(alice.answered(alice.request("INVITE")));
    callee.take(message -> message.isRequest("INVITE"));
    // An admitted call keeps its SIP session and its application session.
    eventually(() -> container.sessions() == 2);
  }

  @Test
  @SuppressWarnings("deprecation") // The shortest way to point a request at a session.
  void aStrangerCannotEndAnApplicationSessionThatIsInUse() throws Exception {
    SipApplicationSession shared = container.factory().createApplicationSession();
    shared.setAttribute("conference", "in progress");
    var uri = container.factory().createSipURI("room", "example.com");
    shared.encodeURI(uri);
    TextRequest request =
        phone.request("MESSAGE", "nobody").replace("MESSAGE sip:bob@example.com", "MESSAGE " + uri);

    assertThat(exchange(request).status()).isEqualTo(407);

    letContainerCatchUp();
    assertThat(shared.isValid()).isTrue();
  }

  @Test
  void aCancelDuringTheFetchEndsTheInviteAndItsSessions() {
    configure(settings -> settings.executor(Runnable::run));
    TextRequest invite = heldInvite();

    assertThat(exchange(Dialogs.cancel(invite)).status()).isEqualTo(200);
    assertThat(phone.finalResponse(invite, container.address()).status()).isEqualTo(487);
    letContainerCatchUp();
    issuer.release();

    eventually(() -> container.sessions() == 0);
    letContainerCatchUp();
    assertThat(seen).isEmpty();
    assertThat(callee.received(message -> true)).isEmpty();
    assertThat(phone.received(m -> m.status() >= 200 && m.answers(invite)))
        .allMatch(response -> response.status() == 487);
  }

  @Test
  void aHandlerThatFailsAfterAFetchGives500() {
    application(
        request -> {
          throw new ServletException("a failure that this test asks for");
        });
    TextRequest invite = heldInvite();

    issuer.release();

    assertThat(phone.finalResponse(invite, container.address()).status()).isEqualTo(500);
  }

  @Test
  void aRequestThatIsWaitingAtCloseGets503() {
    TextRequest invite = heldInvite();

    PlainServlet.authenticator.close();
    issuer.release();

    assertThat(phone.finalResponse(invite, container.address()).status()).isEqualTo(503);
    assertThat(seen).isEmpty();
  }

  @Test
  void anEndpointChallengesWith401InAndOutOfDialogs() throws Exception {
    core =
        Authenticator.builder()
            .credentials(issuer)
            .role(Authenticator.Role.ENDPOINT)
            .digestAlgorithms(DigestAlgorithm.SHA_256, DigestAlgorithm.MD5)
            .build();
    configure(settings -> settings);
    var contact = new CompletableFuture<String>();
    application(
        request -> {
          contact.complete(request.getHeader("Contact"));
          if (!request.getMethod().equals("ACK")) {
            request.createResponse(200).send();
          }
        });

    assertThat(exchange(alice.request("REGISTER")).headers("WWW-Authenticate"))
        .satisfiesExactly(
            first -> assertThat(first).contains("SHA-256"),
            second -> assertThat(second).contains("MD5"));
    assertThat(alice.complete(alice.request("REGISTER")).status()).isEqualTo(200);
    assertThat(contact.get()).contains(phone.hostPort());

    TextRequest invite = alice.opening(alice.request("INVITE"));
    WireMessage ok = exchange(invite);
    send(Dialogs.fromCaller("ACK", 1, invite, ok));
    assertThat(exchange(Dialogs.fromCaller("BYE", 2, invite, ok)).status()).isEqualTo(401);

    // Nothing forwards an endpoint's requests, so they can wait for a fetch.
    issuer.cache().revoke("alice");
    issuer.hold();
    TextRequest waiting = alice.opening(Dialogs.fromCaller("BYE", 3, invite, ok));
    send(waiting);
    letContainerCatchUp();
    issuer.release();
    assertThat(phone.finalResponse(waiting, container.address()).status()).isEqualTo(401);
    assertThat(alice.complete(Dialogs.fromCaller("BYE", 4, invite, ok)).status()).isEqualTo(200);
    assertThat(seen).filteredOn(request -> request.startsWith("BYE")).hasSize(1);
  }

  @Test
  void swappedTagsExemptNothingAtAnEndpoint() {
    application(request -> request.createResponse(200).send());
    TextRequest invite = alice.answered(alice.request("INVITE"));
    TextRequest bye = Dialogs.fromCaller("BYE", 3, invite, exchange(invite));
    String from = bye.headers("From").get(0);
    String to = bye.headers("To").get(0);
    TextRequest swapped =
        bye.replace("From: " + from, "From: " + to)
            .replace("To: " + to, "To: " + from)
            .replace(bye.requestUri(), "sip:alice@" + phone.hostPort());

    assertThat(exchange(swapped).status()).isGreaterThan(400);
    assertThat(seen).containsExactly("INVITE from alice@example.com");
  }

  @Test
  void anAddressThatReadsInTwoWaysIsRefused() {
    String from =
        "From: a\\ <sip:boss@example.com>;p=\" <sip:alice@example.com>;q=\";r=\"\\\"\";tag=a1";
    TextRequest request =
        alice.request("MESSAGE").replace("From: <sip:alice@example.com>;tag=a1", from);

    assertThat(exchange(request).status()).isEqualTo(400);
  }

  @Test
  void displayNamesListsAndTheWildcardReadAlike() {
    application(request -> request.createResponse(200).send());
    TextRequest register = alice.request("REGISTER").with("Expires", "0");
    TextRequest message =
        alice
            .request("MESSAGE")
            .with("Contact", "\"A, \\\"B\\\"\" <sip:a@example.com;ob>;expires=5, sip:b@example.com")
            .with("Refer-To", "<sip:c@example.com?Replaces=x%3Bto-tag%3D1>")
            .with("P-Asserted-Identity", "<sip:alice@example.com>, <tel:+15550100>");

    assertThat(alice.complete(register.replace(register.headers("Contact").get(0), "*")).status())
        .isEqualTo(200);
    assertThat(alice.complete(message).status()).isEqualTo(200);
  }

  @Test
  void anExemptRequestPassesWithNoUser() {
    configure(settings -> settings.exempt(r -> r.getRemotePort() == callee.address().getPort()));
    application(request -> request.createResponse(200).send());

    assertThat(callee.exchange(callee.request("MESSAGE", "pbx"), container.address()).status())
        .isEqualTo(200);
    assertThat(exchange(phone.request("MESSAGE", "pbx")).status()).isEqualTo(407);
    assertThat(seen).containsExactly("MESSAGE from nobody");
  }

  /** Returns an authentic INVITE that is waiting for its credential. */
  private TextRequest heldInvite() {
    TextRequest invite = caller("alice", "secret", Scheme.DIGEST).answered(alice.request("INVITE"));
    issuer.hold();
    send(invite);
    letContainerCatchUp();
    assertThat(issuer.fetches()).isEqualTo(1);
    return invite;
  }
}
