package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One party takes all that it can get, and the others notice nothing. */
class FairnessTest {
  @RegisterExtension final Lab lab = new Lab();

  @ParameterizedTest
  @ValueSource(strings = {"INVITE", "INFO"})
  void accountThatCallsItselfLeavesRoomForOthersAndForEndingCalls(String method)
      throws IOException {
    lab.start(lab.settings().limits(new Limits(32_768, 100, Duration.ofMinutes(5), 4096, 10_000)));
    NatPhone bob = lab.phone("bob").registered();
    NatPhone alice = lab.phone("alice");
    NatPhone.Call before = alice.call(bob.peer);
    NatPhone device = lab.phone("carol").registered();
    NatPhone carol = lab.phone("carol");
    NatPhone.Call own = carol.call(carol.request("INVITE").replace("bob@", "carol@"), device.peer);
    for (int n = 10; n < 20; n++) {
      device.complete(device.request("REGISTER").replace(":9>", ":" + n + ">"));
    }
    device.peer.close();
    Counter shed = lab.metrics.get("proxychain.proxy.shed").counter();

    for (int n = 0; n < 5000 && shed.count() == 0; n++) {
      carol.begin(
          method.equals("INVITE")
              ? carol.request("INVITE").replace("bob@", "carol@")
              : Dialogs.fromCaller(method, 10 + 2 * n, own.invite(), own.ok()));
      carol.requestsSoFar();
    }

    assertThat(shed.count()).isOne();
    bob.registered();
    alice.hangUp(alice.call(bob.peer), bob.peer);
    alice.hangUp(before, bob.peer);
    assertThat(shed.count()).isOne();
  }

  @Test
  void accountThatRegistersFromManyPortsFillsNoEdge() throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(lab.settings().upstream(Lab.url(pbx)));

    IntStream.range(0, 110).forEach(n -> lab.phone("bob").registerAt(pbx));

    assertThat(lab.metrics.get("proxychain.proxy.bindings").gauge().value()).isEqualTo(100);
  }
}
