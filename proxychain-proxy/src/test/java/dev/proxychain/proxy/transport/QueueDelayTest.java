package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueueDelayTest {
  private static final int LONG = 1000;

  private final QueueDelay delay = new QueueDelay();

  private void dequeue(long atMillis, long waitedMillis, int backlog) {
    long now = MILLISECONDS.toNanos(atMillis);
    delay.onDequeue(now - MILLISECONDS.toNanos(waitedMillis), now, backlog);
  }

  @Test
  void backlogAfterAPauseIsServedIfItClearsWithinASecond() {
    dequeue(5000, 3000, LONG);
    dequeue(5900, 800, LONG);

    assertThat(delay.exceeds(1)).isFalse();
  }

  @Test
  void queueThatIsNeverEmptyButQuickDoesNotStand() {
    dequeue(0, 40, LONG);
    dequeue(5000, 40, LONG);
    dequeue(5001, 60, LONG);

    assertThat(delay.exceeds(1)).isFalse();
  }

  @Test
  void standingQueueIsHeldAtItsTarget() {
    dequeue(0, 60, LONG);
    dequeue(1001, 60, LONG);
    assertThat(delay.exceeds(1)).isTrue();
    assertThat(delay.exceeds(2)).isFalse();

    dequeue(1002, 40, LONG);
    assertThat(delay.exceeds(1)).isFalse();

    dequeue(1003, 110, LONG);
    assertThat(delay.exceeds(2)).isTrue();
  }

  @Test
  void coldProxyWorksOffAShortQueueHoweverSlowly() {
    dequeue(0, 60, 300);
    dequeue(6000, 4000, 200);

    assertThat(delay.exceeds(1)).isFalse();
  }

  @Test
  void emptyQueueAllowsABurstAgain() {
    dequeue(0, 60, LONG);
    dequeue(1001, 60, LONG);

    dequeue(1002, 60, 0);
    assertThat(delay.exceeds(1)).isFalse();

    dequeue(1500, 400, LONG);
    assertThat(delay.exceeds(1)).isFalse();
  }
}
