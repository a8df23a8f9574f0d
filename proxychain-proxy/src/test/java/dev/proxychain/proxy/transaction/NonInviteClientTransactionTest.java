package dev.proxychain.proxy.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Transport;
import java.util.List;
import org.junit.jupiter.api.Test;

/** RFC 3261, figure 6. */
class NonInviteClientTransactionTest {
  private final TransactionRig rig = new TransactionRig(Transport.UDP);
  private final ClientTransaction transaction = rig.client("BYE");

  @Test
  void tryingRepeatsTheRequestAtTimerEUntilTimerF() {
    rig.assertEndsAt(32_000);

    assertThat(String.join(" ", rig.sent()))
        .isEqualTo(
            "BYE@0 BYE@500 BYE@1500 BYE@3500 BYE@7500 BYE@11500 BYE@15500 BYE@19500 BYE@23500 BYE@27500 BYE@31500");
    assertThat(rig.heard).containsExactly("timeout");
  }

  @Test
  void proceedingRepeatsItEveryT2AndCannotBeCancelled() {
    rig.receive("BYE", 100);
    transaction.cancel(List.of());
    rig.runUntil(9000);

    assertThat(rig.sent()).containsExactly("BYE@0", "BYE@500", "BYE@4500", "BYE@8500");
    rig.assertEndsAt(32_000);
    assertThat(rig.heard).containsExactly("100", "timeout");
  }

  @Test
  void completedAbsorbsResponsesUntilTimerK() {
    rig.receive("BYE", 200);

    assertThat(rig.receive("BYE", 200)).isTrue();
    rig.assertEndsAt(5000);
    assertThat(rig.sent()).containsExactly("BYE@0");
    assertThat(rig.heard).containsExactly("200");
  }

  @Test
  void errorThatIsReportedAfterTheResponseCountsForNothing() {
    rig.unreachable = true;
    rig.runUntil(500);
    rig.receive("BYE", 200);

    rig.assertEndsAt(5500);
    assertThat(rig.heard).containsExactly("200");
  }

  @Test
  void overAConnectionItIsSentOnceAndStillTimesOut() {
    var tcp = new TransactionRig(Transport.TCP);
    tcp.client("BYE");

    tcp.assertEndsAt(32_000);
    assertThat(tcp.sent()).containsExactly("BYE@0");
    assertThat(tcp.heard).containsExactly("timeout");
  }
}
