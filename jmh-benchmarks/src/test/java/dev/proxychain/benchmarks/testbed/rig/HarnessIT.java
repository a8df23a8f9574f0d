package dev.proxychain.benchmarks.testbed.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.Tally;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The generator and the meters, against the packaged proxy and server. It judges no speed. */
class HarnessIT {
  private static final int CALLS = 20;
  private static final ProxySetup PROXY =
      ProxySetup.stateless().withJvmOptions(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));

  private static Testbed testbed;
  private static Bench bench;

  @BeforeAll
  static void startServer() throws Exception {
    testbed =
        new Testbed(
            Path.of("../credential-server/target/credential-server.jar"),
            Path.of("../examples/target/proxychain-proxy.jar"),
            Duration.ofMinutes(10),
            new PrintWriter(System.err, true, UTF_8));
    testbed.skipProxyWarmUp();
    bench = Bench.start(testbed, new Figures("test"), CALLS);
  }

  @AfterAll
  static void stop() {
    testbed.close();
  }

  private static Measurement allComplete(Harness harness) throws Exception {
    Measurement measured = harness.measure(CALLS, 1);
    assertThat(measured.calls().failures()).isEmpty();
    assertThat(measured.calls().completed()).isEqualTo(CALLS);
    return measured;
  }

  @Test
  void proxychainIsChallengedOnceAndItsConnectionsResume() throws Exception {
    Load load = Load.of(Login.PROXYCHAIN).withCallerSide(Link.TLS.mutual().resumed());
    try (Harness harness = bench.harness(PROXY, load)) {
      Tally first = allComplete(harness).calls();
      assertThat(first.challenges()).isEqualTo(CALLS);
      assertThat(first.mutualHandshakes()).isEqualTo(CALLS);
      Tally second = allComplete(harness).calls();
      assertThat(second.challenges()).isZero();
      assertThat(second.resumedHandshakes()).isPositive();
    }
  }

  @Test
  void aDistantServerIsWaitedForAndItsBytesAreCounted() throws Exception {
    ProxySetup uncached = PROXY.with("--fetch=every-request").withServerAway(Duration.ofMillis(40));
    try (Harness harness = bench.harness(uncached, Load.of(Login.DIGEST).withAuthenticatedBye())) {
      Measurement measured = allComplete(harness);
      assertThat(measured.calls().challenges()).isEqualTo(2 * CALLS);
      assertThat(measured.calls().setUpMillis(0)).isGreaterThanOrEqualTo(40);
      assertThat(measured.bytesToServer()).isPositive();
      assertThat(measured.bytesFromServer()).isPositive();
      assertThat(measured.cpuMicros(Meters.PROXY)).isPositive();
    }
  }

  @Test
  void twoProxiesInARowConnectForEachCall() throws Exception {
    Contender row = PROXY.inFrontOf(PROXY.named("second"), Link.TCP);
    Load load =
        Load.of(Login.PROXYCHAIN_1)
            .withCallerSide(Link.TCP.perCall())
            .withCalleeSide(Link.TLS.perCall());
    try (Harness harness = bench.harness(row, load)) {
      Measurement measured = allComplete(harness);
      // A repeated 200 draws a second ACK, which reconnects if it follows the BYE.
      assertThat(measured.calls().fullHandshakes())
          .isBetween((long) CALLS, CALLS + measured.calls().retransmissions());
      assertThat(measured.cpuMicros("second")).isPositive();
    }
  }

  @Test
  void aProxyThatChecksNoPasswordIsFoundOut() throws Exception {
    try (Harness harness = bench.harness(PROXY.with("--methods=MESSAGE"), Load.of(Login.DIGEST))) {
      assertThatThrownBy(() -> harness.warmUp(CALLS, 1)).hasMessageContaining("wrong password");
    }
  }
}
