package dev.proxychain.proxy.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.directory.Realms;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventQueueTest {
  @Test
  void floodOfRefusalsLeavesRoomForCallsAndForOtherSenders() {
    var metrics = new SimpleMeterRegistry();
    // With no file, nothing leaves the queue, as with one that is stuck.
    var events = new Events(Realms.only("example.com", List.of()), metrics);
    Counter dropped = metrics.get("proxychain.proxy.events.dropped").counter();
    while (dropped.count() == 0) {
      events.addRefusal(new Event("refused", "", 1).with("to", "x".repeat(999)));
    }

    events.addRefusal(new Event("refused", "", 2));
    events.add(new Event("call_started", "alice", 1));
    assertThat(dropped.count()).isEqualTo(1);

    for (int party = 0; party < 100_000; party++) {
      events.addRefusal(new Event("refused", "", party % 4096).with("to", "x".repeat(999)));
    }
    double before = dropped.count();
    events.add(new Event("call_ended", "alice", 5000));
    assertThat(dropped.count()).isGreaterThan(1).isEqualTo(before);
  }
}
