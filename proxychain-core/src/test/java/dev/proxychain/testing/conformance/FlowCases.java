package dev.proxychain.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.testing.TextRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Retransmissions, slow fetches, and the requests that make up a call. */
interface FlowCases {
  Rig rig();

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void aRetransmissionIsAnsweredAgainAndIsNoNewRequest(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    TextRequest request = caller.answered(caller.request("MESSAGE"));
    WireMessage forwarded = rig().assertForwarded(request);
    int counter = rig().counter(caller);

    assertThat(rig().phone.exchange(request, rig().server).status()).isEqualTo(200);

    assertThat(rig().counter(caller)).isEqualTo(counter);
    assertThat(rig().callee.received(message -> message.isCopyOf(request)))
        .allSatisfy(copy -> assertThat(copy.header("Via")).isEqualTo(forwarded.header("Via")));
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void aSlowFetchHoldsUpOnlyItsOwnRequest(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    TextRequest request = RefusalCases.firstWithCredentials(caller, scheme);
    rig().issuer.hold();
    int fetches = rig().issuer.fetches();

    rig().send(request);
    rig().awaitFetch(caller);
    rig().send(request);
    rig().letTrafficPass();

    assertThat(rig().phone.received(m -> m.status() >= 200 && m.answers(request))).isEmpty();
    assertThat(rig().callee.received(message -> message.isCopyOf(request))).isEmpty();
    rig().issuer.release();
    assertThat(rig().phone.finalResponse(request, rig().server).status())
        .isEqualTo(scheme == Scheme.DIGEST ? 200 : 407);
    assertThat(rig().issuer.fetches()).isEqualTo(fetches + 1);
  }

  @Test
  default void theAckOfAChallengeEndsAtTheServer() {
    TextRequest invite = rig().phone.request("INVITE", "anyone");

    TextRequest ack = Dialogs.ackOfFailure(invite, rig().assertRejected(invite, 407));

    rig().mustGoNowhere(ack);
    rig().letTrafficPass();
    assertThat(rig().phone.received(message -> message.answers(ack))).isEmpty();
  }

  @Test
  default void cancelNeedsNoCredentials() {
    Caller caller = rig().knownCaller();
    TextRequest invite = caller.opening(caller.request("INVITE"));
    WireMessage ringing = ring(invite);

    assertThat(rig().phone.exchange(Dialogs.cancel(invite), rig().server).status()).isEqualTo(200);

    takeAtCallee("CANCEL", ringing);
    rig().callee.respond(ringing, 487);
    assertThat(rig().phone.finalResponse(invite, rig().server).status()).isEqualTo(487);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  default void inACallAckNeedsNoCredentialsAndByeDoes(Scheme scheme) {
    Caller caller = rig().newCaller(scheme);
    TextRequest invite = caller.answered(caller.request("INVITE"));
    WireMessage ringing = ring(invite);
    rig().callee.respond(ringing, 200);
    WireMessage ok = rig().phone.finalResponse(invite, rig().server);
    assertThat(ok.status()).isEqualTo(200);
    assertThat(ringing.credentials()).isEmpty();

    rig().send(Dialogs.fromCaller("ACK", 2, invite, ok));
    takeAtCallee("ACK", ringing);
    rig().assertRejected(Dialogs.fromCaller("BYE", 3, invite, ok), 407);

    TextRequest bye = caller.opening(Dialogs.fromCaller("BYE", 4, invite, ok));
    assertThat(rig().assertForwarded(bye).credentials()).isEmpty();
  }

  /** Returns the INVITE as the callee got it, once the caller has heard it ring. */
  private WireMessage ring(TextRequest invite) {
    rig().send(invite);
    rig().phone.take(message -> message.status() == 180 && message.answers(invite));
    return rig().callee.take(message -> message.isCopyOf(invite));
  }

  private void takeAtCallee(String method, WireMessage invite) {
    String callId = invite.header("Call-ID");
    rig().callee.take(m -> m.isRequest(method) && m.header("Call-ID").equals(callId));
  }
}
