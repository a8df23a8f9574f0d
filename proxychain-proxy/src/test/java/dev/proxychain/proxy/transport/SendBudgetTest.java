package dev.proxychain.proxy.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SendBudgetTest {
  private final SendBudget budget = new SendBudget();

  @Test
  void stalledConnectionsOfOneSourceUseUpItsShareAndNobodyElses() {
    SendBudget.Share stalled = budget.new Share(1);
    assertThat(stalled.reserve(SendBudget.PER_CONNECTION)).isTrue();
    for (long left = SendBudget.TOTAL / 2 - SendBudget.PER_CONNECTION; left > 0; left -= 1000) {
      assertThat(budget.new Share(1).reserve(1000)).isTrue();
    }

    SendBudget.Share late = budget.new Share(1);
    SendBudget.Share other = budget.new Share(2);
    assertThat(List.of(late.reserve(100), late.reserve(100))).containsExactly(true, false);
    assertThat(List.of(other.reserve(100), other.reserve(100))).containsExactly(true, true);

    stalled.release(SendBudget.PER_CONNECTION);
    assertThat(late.reserve(100)).isTrue();
    assertThat(late.reserve(SendBudget.PER_CONNECTION)).isFalse();
  }
}
