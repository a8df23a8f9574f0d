package dev.proxychain.proxy.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SendBudgetTest {
  private final SendBudget budget = new SendBudget();

  @Test
  void manyStalledPeersShareOneLimitWhichSparesThoseWhoKeepUp() {
    SendBudget.Share stalled = budget.new Share();
    assertThat(stalled.reserve(SendBudget.PER_CONNECTION - 10)).isTrue();
    for (int n = 1; n < SendBudget.TOTAL / SendBudget.PER_CONNECTION; n++) {
      assertThat(budget.new Share().reserve(SendBudget.PER_CONNECTION)).isTrue();
    }
    assertThat(budget.new Share().reserve((int) (SendBudget.TOTAL % SendBudget.PER_CONNECTION)))
        .isTrue();
    SendBudget.Share late = budget.new Share();

    assertThat(late.reserve(100)).isTrue();
    assertThat(late.reserve(100)).isFalse();

    stalled.release(SendBudget.PER_CONNECTION - 10);
    assertThat(late.reserve(100)).isTrue();
    assertThat(late.reserve(SendBudget.PER_CONNECTION)).isFalse();
  }
}
