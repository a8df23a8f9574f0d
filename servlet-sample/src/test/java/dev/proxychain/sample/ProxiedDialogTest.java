package dev.proxychain.sample;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.AuthenticationListener;
import dev.proxychain.Authenticator;
import dev.proxychain.InProcessCredentials;
import dev.proxychain.Refusal;
import dev.proxychain.RequestView;
import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.WireMessage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The container forwards these requests by itself, unless the adapter stops it in time. */
class ProxiedDialogTest extends ContainerCase {

  @Test
  void onlyAnAuthenticatedByeReachesTheCallee() {
    Call call = call(200);
    var impostor = caller("alice", "guess", Scheme.PROXYCHAIN);

    assertThat(exchange(call.fromCaller("BYE")).status()).isEqualTo(407);
    assertThat(exchange(impostor.opening(call.fromCaller("BYE"))).status()).isEqualTo(403);

    hangUp(call);
    assertThat(seen)
        .containsExactly(
            "INVITE from alice@example.com", "ACK from nobody", "BYE from alice@example.com");
  }

  @Test
  void aByeWhoseCredentialIsNotCachedGets503AndTheNextAttemptSucceeds() {
    Call call = call(200);
    issuer.cache().revoke("alice");
    issuer.hold();
    var impostor = caller("alice", "guess", Scheme.PROXYCHAIN);

    WireMessage forged = exchange(impostor.opening(call.fromCaller("BYE")));
    WireMessage genuine = exchange(alice.opening(call.fromCaller("BYE")));
    issuer.release();

    assertThat(forged.status()).isEqualTo(503);
    assertThat(genuine.status()).isEqualTo(503);
    assertThat(genuine.header("Retry-After")).isEqualTo("1");
    issuer.down(true);
    hangUp(call);
  }

  @Test
  void withTheIssuerDownAnUncachedByeGoesNowhere() {
    Call call = call(200);
    issuer.down(true);
    issuer.cache().revoke("alice");

    assertThat(exchange(call.fromCaller("BYE")).status()).isEqualTo(407);
    assertThat(exchange(alice.opening(call.fromCaller("BYE"))).status()).isEqualTo(503);

    issuer.down(false);
    hangUp(call);
  }

  @Test
  void withAWaitTheByeIsDecidedAfterItsFetch() {
    configure(settings -> settings.inDialogWait(Duration.ofSeconds(5)));
    Call call = call(200);
    TextRequest bye = caller("alice", "secret", Scheme.DIGEST).answered(call.fromCaller("BYE"));
    issuer.cache().revoke("alice");
    issuer.hold();
    int fetches = issuer.fetches();

    send(bye);
    eventually(() -> issuer.fetches() > fetches);
    issuer.release();

    assertThat(phone.finalResponse(bye, container.address()).status()).isEqualTo(200);
  }

  @Test
  void aWaitThatRunsOutIs503() {
    configure(settings -> settings.inDialogWait(Duration.ofMillis(20)));
    Call call = call(200);
    issuer.cache().revoke("alice");
    issuer.hold();

    assertThat(exchange(alice.opening(call.fromCaller("BYE"))).status()).isEqualTo(503);

    issuer.release();
    hangUp(call);
  }

  @Test
  void otherRequestsInTheDialogAreChallengedAndTheCallSurvives() {
    Call call = call(200);

    for (String method : new String[] {"INVITE", "UPDATE", "INFO", "PRACK", "MESSAGE"}) {
      assertThat(exchange(call.fromCaller(method)).status()).as(method).isEqualTo(407);
    }
    assertThat(alice.complete(call.fromCaller("INFO")).status()).isEqualTo(200);

    hangUp(call);
    call.assertCalleeGot(1, "INFO");
    for (String method : new String[] {"INVITE", "UPDATE", "PRACK", "MESSAGE"}) {
      call.assertCalleeGot(0, method);
    }
  }

  @Test
  void anEarlyDialogForwardsOnlyAuthenticatedRequests() {
    Call call = call(183, "Require: 100rel", "RSeq: 1");

    assertThat(exchange(call.fromCaller("UPDATE")).status()).isEqualTo(407);
    assertThat(exchange(prack(call)).status()).isEqualTo(407);
    assertThat(exchange(alice.opening(prack(call))).status()).isEqualTo(200);

    call.assertCalleeGot(1, "PRACK");
    call.assertCalleeGot(0, "UPDATE");
  }

  @Test
  void aCalleeWithNoAccountCanHangUp() {
    Call call = call(200);

    callee.send(call.fromCallee("BYE").text(), container.address());

    phone.take(message -> message.isRequest("BYE"));
    assertThat(seen).endsWith("BYE from nobody");
  }

  @Test
  void theCalleesTagsOpenNoWayToAnyoneButTheCaller() {
    Call call = call(200);
    String toCallee = "sip:peer@" + callee.hostPort();
    TextRequest retargeted = call.fromCallee("BYE");
    retargeted = retargeted.replace(retargeted.requestUri(), toCallee);
    TextRequest rerouted = call.fromCallee("BYE").with("Route", "<" + toCallee + ";lr>");

    assertThat(callee.exchange(retargeted, container.address()).status()).isEqualTo(407);
    assertThat(callee.exchange(rerouted, container.address()).status()).isEqualTo(407);

    hangUp(call);
  }

  @Test
  void theCalleeCanFollowTheCallerToANewContact() {
    Call call = call(200);
    TextRequest update =
        call.fromCaller("UPDATE").replace("Contact: <sip:alice", "Contact: <sip:b");
    assertThat(alice.complete(update).status()).isEqualTo(200);

    TextRequest bye = call.fromCallee("BYE").replace("BYE sip:alice@", "BYE sip:b@");
    callee.send(bye.text(), container.address());

    phone.take(message -> message.isCopyOf(bye));
  }

  @Test
  void anotherAccountCannotActAsTheCaller() {
    Call call = call(200);
    issuer.user("mallory", "own");
    var mallory = caller("mallory", "own", Scheme.PROXYCHAIN);
    assertThat(mallory.complete(mallory.request("MESSAGE")).status()).isEqualTo(200);

    assertThat(mallory.complete(call.fromCaller("BYE")).status()).isEqualTo(403);

    hangUp(call);
  }

  @Test
  void norCanTheCallersNamesakeInAnotherRealm() {
    AccountStore store = name -> completedFuture(Optional.of(Account.withPassword("secret")));
    var credentials = InProcessCredentials.builder("example.com", store).build();
    credentials.addRealm("acme.example", store);
    List<String> refused = new CopyOnWriteArrayList<>();
    var listener =
        new AuthenticationListener() {
          @Override
          public void onRefusal(RequestView request, Refusal refusal) {
            refused.add(refusal.reason() + " " + refusal.username() + "@" + refusal.realm());
          }
        };
    core = Authenticator.builder().credentials(credentials).listener(listener).build();
    configure(settings -> settings);
    Call call = call(200);
    var namesake =
        new Caller(phone, container.address(), "alice", "acme.example", "secret", Scheme.DIGEST);

    TextRequest bye = call.fromCaller("BYE").replace("alice@example.com", "alice@acme.example");
    assertThat(namesake.complete(bye).text()).startsWith("SIP/2.0 403 Not Your Dialog");

    hangUp(call);
    assertThat(refused).containsExactly("ADDRESS_NOT_ALLOWED alice@acme.example");
  }

  @Test
  void theGuardStopsAByeThatLeavesOutRoute() {
    Call call = call(200);

    assertThat(exchange(call.byeWithoutRoute()).status()).isEqualTo(500);

    hangUp(call);
  }

  private Call call(int status, String... headers) {
    TextRequest invite = alice.answered(alice.request("INVITE").with("Supported", "100rel"));
    return new Call(phone, container.address(), callee, invite, status, headers);
  }

  /** The one BYE that the callee ever gets is this authenticated one. */
  private void hangUp(Call call) {
    assertThat(alice.complete(call.fromCaller("BYE")).status()).isEqualTo(200);
    call.assertCalleeGot(1, "BYE");
  }

  private static TextRequest prack(Call call) {
    long invite = Dialogs.sequenceOf(call.inviteAtCallee().asRequest());
    return call.fromCaller("PRACK").with("RAck", "1 " + invite + " INVITE");
  }
}
