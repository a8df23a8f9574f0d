package dev.proxychain.proxy.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Transport;
import java.util.List;
import org.junit.jupiter.api.Test;

/** RFC 6026, figure 5, and RFC 3261 section 9.1. */
class InviteClientTransactionTest {
  private final TransactionRig rig = new TransactionRig(Transport.UDP);
  private final ClientTransaction transaction = rig.client("INVITE");

  @Test
  void callingRepeatsTheInviteAtTimerAUntilTimerB() {
    rig.assertEndsAt(32_000);

    assertThat(String.join(" ", rig.sent()))
        .isEqualTo(
            "INVITE@0 INVITE@500 INVITE@1500 INVITE@3500 INVITE@7500 INVITE@15500 INVITE@31500");
    assertThat(rig.heard).containsExactly("timeout");
  }

  @Test
  void transportErrorEndsCalling() {
    rig.unreachable = true;
    rig.runUntil(600);

    assertThat(rig.heard).containsExactly("error");
    assertThat(rig.isEmpty()).isTrue();
  }

  @Test
  void proceedingPassesEveryProvisionalResponseAndHasNoTimer() {
    rig.receive("INVITE", 100);
    rig.runUntil(300_000);
    rig.receive("INVITE", 180);

    assertThat(rig.sent()).containsExactly("INVITE@0");
    assertThat(rig.heard).containsExactly("100", "180");
  }

  @Test
  void acceptedLeavesFurtherSuccessesToTheCoreAndAbsorbsTheRestUntilTimerM() {
    assertThat(rig.receive("INVITE", 200)).isTrue();

    assertThat(rig.receive("INVITE", 200)).isFalse();
    assertThat(rig.receive("INVITE", 180)).isTrue();
    assertThat(rig.receive("INVITE", 486)).isTrue();
    transaction.cancel(List.of());

    assertThat(rig.budget.heapBytes()).isLessThan(200);
    assertThat(rig.budget.pendingClientTransactions()).isZero();
    rig.assertEndsAt(32_000);
    assertThat(rig.sent()).containsExactly("INVITE@0");
    assertThat(rig.heard).containsExactly("200");
  }

  @Test
  void completedAcknowledgesEachFailureAndPassesOneUntilTimerD() {
    rig.receive("INVITE", 486);
    rig.runUntil(500);
    rig.receive("INVITE", 486);
    rig.receive("INVITE", 180);

    rig.assertEndsAt(32_000);
    assertThat(rig.sent()).containsExactly("INVITE@0", "ACK@0", "ACK@500");
    assertThat(rig.heard).containsExactly("486");
    assertThat(rig.messages.get(1).text()).isEqualTo(hopByHop("ACK", ";tag=b1"));
  }

  @Test
  void cancelWaitsForAProvisionalResponseAndIsRepeatedUntilItIsAnswered() {
    transaction.cancel(List.of());
    rig.runUntil(100);
    rig.receive("INVITE", 180);
    transaction.cancel(List.of());
    rig.runUntil(700);
    rig.receive("CANCEL", 200);
    rig.receive("INVITE", 487);

    rig.assertEndsAt(32_700);
    assertThat(rig.sent()).containsExactly("INVITE@0", "CANCEL@100", "CANCEL@600", "ACK@700");
    assertThat(rig.heard).containsExactly("180", "487");
    assertThat(rig.messages.get(1).text()).isEqualTo(hopByHop("CANCEL", ""));
  }

  @Test
  void cancelledInviteThatGetsNoFinalResponseEndsAfter64T1() {
    rig.receive("INVITE", 180);
    transaction.cancel(List.of());
    rig.receive("CANCEL", 200);
    rig.runUntil(20_000);
    rig.receive("INVITE", 180);

    rig.assertEndsAt(32_000);
    assertThat(rig.heard).containsExactly("180", "180", "timeout");
  }

  @Test
  void responseToAnotherMethodMatchesNothing() {
    assertThat(rig.layer.client(TransactionRig.response("CANCEL", 200))).isNull();
  }

  @Test
  void sameBranchAgainTakesThePlaceOfTheFirst() {
    rig.receive("INVITE", 486);
    rig.runUntil(10_000);
    rig.client("INVITE");
    rig.receive("INVITE", 200);

    rig.assertEndsAt(42_000);
    assertThat(rig.heard).containsExactly("486", "200");
  }

  @Test
  void overAConnectionNothingIsRepeatedAndAFailureEndsIt() {
    var tcp = new TransactionRig(Transport.TCP);
    tcp.client("INVITE");

    tcp.runUntil(31_000);
    tcp.receive("INVITE", 486);

    assertThat(tcp.isEmpty()).isTrue();
    assertThat(tcp.sent()).containsExactly("INVITE@0", "ACK@31000");
  }

  private static String hopByHop(String method, String toTag) {
    return String.join(
        "\r\n",
        method + " sip:bob@example.com SIP/2.0",
        "Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bKid",
        "Max-Forwards: 70",
        "Route: <sip:next;lr>",
        "From: <sip:alice@example.com>;tag=a1",
        "To: <sip:bob@example.com>" + toTag,
        "Call-ID: id",
        "CSeq: 1 " + method,
        "Content-Length: 0\r\n\r\n");
  }
}
