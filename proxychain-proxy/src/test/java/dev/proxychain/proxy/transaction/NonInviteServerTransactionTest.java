package dev.proxychain.proxy.transaction;

import static dev.proxychain.proxy.transaction.TransactionRig.respond;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Transport;
import org.junit.jupiter.api.Test;

/** RFC 3261, figure 8, and RFC 4320 section 4. */
class NonInviteServerTransactionTest {
  private final TransactionRig rig = new TransactionRig(Transport.UDP);
  private final ServerTransaction transaction = rig.server("BYE");

  @Test
  void tryingSendsNothing() {
    transaction.onRetransmission();
    respond(transaction, 100);
    respond(transaction, 183);
    rig.runUntil(3490);

    assertThat(rig.sent()).isEmpty();
  }

  @Test
  void proceedingBeginsWithA100OnceTheClientHasSlowedToT2() {
    rig.runUntil(7500);
    transaction.onRetransmission();
    respond(transaction, 183);
    respond(transaction, 200);

    rig.assertEndsAt(39_500);
    assertThat(rig.sent()).containsExactly("100@3500", "100@7500", "200@7500");
  }

  @Test
  void completedRepeatsItsFirstFinalResponseUntilTimerJ() {
    respond(transaction, 200);
    respond(transaction, 202);
    rig.runUntil(31_000);
    transaction.onRetransmission();

    assertThat(rig.budget.heapBytes()).isLessThan(200);
    rig.assertEndsAt(32_000);
    assertThat(rig.sent()).containsExactly("200@0", "200@31000");
  }

  @Test
  void timeoutIsNeverSentAndTheRequestIsStillAbsorbed() {
    respond(transaction, 408);
    transaction.onRetransmission();

    assertThat(transaction.isAnswered()).isTrue();
    rig.assertEndsAt(32_000);
    assertThat(rig.sent()).isEmpty();
  }

  @Test
  void overAConnectionTheFinalResponseEndsIt() {
    var tcp = new TransactionRig(Transport.TCP);

    respond(tcp.server("BYE"), 200);

    assertThat(tcp.isEmpty()).isTrue();
    assertThat(tcp.sent()).containsExactly("200@0");
  }
}
