package dev.proxychain.proxy.transaction;

import static dev.proxychain.proxy.transaction.TransactionRig.respond;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Transport;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** RFC 6026, figure 7. */
class InviteServerTransactionTest {
  private final TransactionRig rig = new TransactionRig(Transport.UDP);
  private final ServerTransaction transaction = rig.server("INVITE");

  @Test
  void proceedingRepeatsItsLatestProvisionalResponseAndHasNoTimer() {
    transaction.onRetransmission();
    respond(transaction, 180);
    rig.runUntil(300_000);
    transaction.onRetransmission();

    assertThat(rig.sent()).containsExactly("100@0", "100@0", "180@0", "180@300000");
    assertThat(transaction.absorbsAck()).isFalse();
    assertThat(transaction.isAnswered()).isFalse();
  }

  @Test
  void acceptedAbsorbsTheInviteAndPassesOnlyAcksAndSuccessesUntilTimerL() {
    respond(transaction, 200);
    rig.runUntil(1000);
    transaction.onRetransmission();
    respond(transaction, 180);
    respond(transaction, 486);
    respond(transaction, 202);

    assertThat(transaction.absorbsAck()).isFalse();
    assertThat(rig.budget.heapBytes()).isLessThan(200);
    rig.assertEndsAt(32_000);
    assertThat(rig.sent()).containsExactly("100@0", "200@0", "202@1000");
  }

  @Test
  void completedRepeatsTheFailureAtTimerGUntilTimerH() {
    respond(transaction, 486);
    rig.runUntil(100);
    transaction.onRetransmission();
    respond(transaction, 603);

    rig.assertEndsAt(32_000);
    assertThat(String.join(" ", rig.sent()))
        .isEqualTo(
            "100@0 486@0 486@100 486@500 486@1500 486@3500 486@7500 486@11500 486@15500 486@19500 486@23500 486@27500 486@31500");
  }

  @Test
  void confirmedAbsorbsEverythingUntilTimerI() {
    respond(transaction, 486);
    rig.runUntil(100);

    assertThat(transaction.absorbsAck()).isTrue();
    rig.runUntil(2000);
    assertThat(transaction.absorbsAck()).isTrue();
    transaction.onRetransmission();

    rig.assertEndsAt(5100);
    assertThat(rig.sent()).containsExactly("100@0", "486@0");
  }

  @Test
  void successAfterAFailureStillReachesTheCaller() {
    respond(transaction, 487);
    respond(transaction, 200);

    assertThat(rig.sent()).containsExactly("100@0", "487@0", "200@0");
  }

  @Test
  void cancelCountsOnlyBeforeTheFinalResponse() {
    var cancels = new AtomicInteger();
    transaction.onCancel(reasons -> cancels.incrementAndGet());

    transaction.cancel(List.of());
    respond(transaction, 487);
    transaction.cancel(List.of());

    assertThat(cancels).hasValue(1);
  }

  @Test
  void transportErrorChangesNoState() {
    rig.unreachable = true;
    respond(transaction, 200);

    rig.assertEndsAt(32_000);
  }

  @Test
  void overAConnectionNothingIsRepeatedAndTheAckEndsIt() {
    var tcp = new TransactionRig(Transport.TCP);
    ServerTransaction reliable = tcp.server("INVITE");

    respond(reliable, 486);
    tcp.runUntil(31_000);

    assertThat(reliable.absorbsAck()).isTrue();
    assertThat(tcp.isEmpty()).isTrue();
    assertThat(tcp.sent()).containsExactly("100@0", "486@0");
  }
}
