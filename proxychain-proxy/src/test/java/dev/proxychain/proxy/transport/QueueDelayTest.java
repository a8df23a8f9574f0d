package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QueueDelayTest {
  private final QueueDelay delay = new QueueDelay();

  private void dequeue(long atMillis, long waitedMillis, boolean emptied) {
    long now = MILLISECONDS.toNanos(atMillis);
    delay.onDequeue(now - MILLISECONDS.toNanos(waitedMillis), now, emptied);
  }

  @Test
  void backlogAfterAPauseIsServedIfItClearsWithinASecond() {
    dequeue(5000, 3000, false);
    dequeue(5900, 800, false);

    assertThat(delay.exceeds(1)).isFalse();
  }

  @Test
  void queueThatIsNeverEmptyButShortDoesNotStand() {
    dequeue(0, 40, false);
    dequeue(5000, 40, false);
    dequeue(5001, 60, false);

    assertThat(delay.exceeds(1)).isFalse();
  }

  @Test
  void standingQueueIsHeldAtItsTarget() {
    dequeue(0, 60, false);
    dequeue(1001, 60, false);
    assertThat(delay.exceeds(1)).isTrue();
    assertThat(delay.exceeds(2)).isFalse();

    dequeue(1002, 40, false);
    assertThat(delay.exceeds(1)).isFalse();

    dequeue(1003, 110, false);
    assertThat(delay.exceeds(2)).isTrue();
  }

  @Test
  void emptyQueueAllowsABurstAgain() {
    dequeue(0, 60, false);
    dequeue(1001, 60, false);

    dequeue(1002, 60, true);
    assertThat(delay.exceeds(1)).isFalse();

    dequeue(1500, 400, false);
    assertThat(delay.exceeds(1)).isFalse();
  }
}
