package dev.proxychain.benchmarks.planner;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proxychain.proxy.transport.Transport;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostModelTest {
  /** Shen et al., section V-A, which puts each TCP handshake "between 60% and 70%". */
  private static final CostModel PAPER =
      new CostModel(
          Map.ofEntries(
              entry(Component.UDP_DATA, 1.0),
              entry(Component.TCP_DATA, 1.1),
              entry(Component.TLS_ENCRYPTION, 1.1),
              entry(Component.DIGEST_OVER_UDP, 3.0),
              entry(Component.DIGEST_OVER_TCP, 3.2),
              entry(Component.DIGEST_OVER_TLS, 3.6),
              entry(Component.TCP_ACCEPT, 0.65),
              entry(Component.TCP_CONNECT, 0.65),
              entry(Component.TLS_CONNECT_FULL, 2.7),
              entry(Component.TLS_ACCEPT_FULL, 2.9),
              entry(Component.TLS_CONNECT_MUTUAL, 4.2),
              entry(Component.TLS_ACCEPT_MUTUAL, 5.1),
              entry(Component.TLS_CONNECT_RESUMED, 0.26),
              entry(Component.TLS_ACCEPT_RESUMED, 1.4),
              entry(Component.PROXYCHAIN, 0.5)));

  @ParameterizedTest
  @CsvSource({
    "CHAIN TCP FULL, CHAIN UDP FULL, NONE, -51",
    "CHAIN TCP FULL, CHAIN UDP FULL, LEASED_DIGEST, -24",
    "INBOUND TCP FULL, CHAIN UDP FULL, NONE, -64",
    "OUTBOUND TCP FULL, CHAIN UDP FULL, LEASED_DIGEST, -32",
    "LOCAL TCP FULL, CHAIN UDP FULL, LEASED_DIGEST, -40",
    "CHAIN TLS FULL, CHAIN TCP FULL, NONE, -34",
    "CHAIN TLS FULL, CHAIN TCP FULL, LEASED_DIGEST, -22",
    "INBOUND TLS FULL, INBOUND TCP FULL, NONE, -58",
    "LOCAL TLS FULL, LOCAL TCP FULL, LEASED_DIGEST, -52",
    "OUTBOUND TLS FULL, OUTBOUND TCP FULL, LEASED_DIGEST, -43",
    "OUTBOUND TLS MUTUAL, OUTBOUND TLS FULL, LEASED_DIGEST, -18",
    "LOCAL TLS MUTUAL, LOCAL TLS FULL, LEASED_DIGEST, -22",
    "OUTBOUND TLS RESUMED, OUTBOUND TLS FULL, LEASED_DIGEST, 16",
    "INBOUND TLS RESUMED, INBOUND TLS FULL, NONE, 60",
    "LOCAL TLS RESUMED, LOCAL TLS FULL, LEASED_DIGEST, 40"
  })
  void thePapersCostsGiveItsChangesInThroughput(
      String changed, String before, Setting.Auth auth, double percent) {
    double throughput = PAPER.costOf(setting(before, auth)) / PAPER.costOf(setting(changed, auth));

    // The paper's costs have two digits.
    assertThat(100 * (throughput - 1)).isCloseTo(percent, within(1.5));
  }

  @Test
  void calibrationRecoversTheCostsWithoutTheSettingsThatCheckIt() {
    Map<Component, Double> derived =
        Calibrator.derive(
            setting -> {
              assertThat(setting).isNotIn(Calibrator.LEFT_OUT);
              return PAPER.costOf(setting);
            });

    PAPER
        .costs()
        .forEach((part, cost) -> assertThat(derived.get(part)).isCloseTo(cost, within(1e-9)));
  }

  private static Setting setting(String words, Setting.Auth auth) {
    String[] word = words.split(" ", -1);
    return new Setting(
        Setting.Mode.valueOf(word[0]),
        Transport.valueOf(word[1]),
        Setting.Handshake.valueOf(word[2]),
        auth);
  }
}
