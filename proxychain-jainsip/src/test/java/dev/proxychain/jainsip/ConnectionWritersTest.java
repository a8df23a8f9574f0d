package dev.proxychain.jainsip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.conformance.UdpPeer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConnectionWritersTest {
  @Test
  void aStalledConnectionFillsOnlyItsOwnQueueAndCatchesUpLater() {
    var writers = new ConnectionWriters();
    var stalled = new Object();
    var blocked = new CompletableFuture<Void>();
    var unblock = new CompletableFuture<Void>();
    var caughtUp = new CompletableFuture<Void>();
    var other = new CompletableFuture<Void>();
    writers.offer(
        stalled,
        () -> {
          blocked.complete(null);
          unblock.join();
        });
    assertThat(blocked).succeedsWithin(UdpPeer.PATIENCE);
    for (int n = 1; n < ConnectionWriters.MAX_PER_CONNECTION; n++) {
      writers.offer(stalled, unblock::join);
    }

    assertThat(writers.offer(stalled, () -> caughtUp.complete(null))).isTrue();
    assertThat(writers.offer(stalled, () -> {})).isFalse();
    writers.offer(new Object(), () -> other.complete(null));

    assertThat(other).succeedsWithin(UdpPeer.PATIENCE);
    assertThat(caughtUp).isNotDone();
    unblock.complete(null);
    assertThat(caughtUp).succeedsWithin(UdpPeer.PATIENCE);
  }
}
