package dev.proxychain.benchmarks.testbed.papers;

import static dev.proxychain.benchmarks.planner.Setting.Auth.LEASED_DIGEST;
import static dev.proxychain.benchmarks.planner.Setting.Auth.NONE;
import static dev.proxychain.benchmarks.planner.Setting.Auth.PROXYCHAIN;
import static dev.proxychain.benchmarks.planner.Setting.Handshake.FULL;
import static dev.proxychain.benchmarks.planner.Setting.Handshake.MUTUAL;
import static dev.proxychain.benchmarks.planner.Setting.Handshake.RESUMED;
import static dev.proxychain.benchmarks.planner.Setting.Mode.CHAIN;
import static dev.proxychain.benchmarks.planner.Setting.Mode.INBOUND;
import static dev.proxychain.benchmarks.planner.Setting.Mode.LOCAL;
import static dev.proxychain.benchmarks.planner.Setting.Mode.OUTBOUND;
import static dev.proxychain.proxy.transport.Transport.TCP;
import static dev.proxychain.proxy.transport.Transport.TLS;
import static dev.proxychain.proxy.transport.Transport.UDP;

import dev.proxychain.benchmarks.planner.Setting;
import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Measurement;
import dev.proxychain.benchmarks.testbed.rig.Meters;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "shen", description = "The transports and connection modes of Shen et al.")
public final class ShenExperiment extends Experiment {
  private static final String CHACHA = "TLS_CHACHA20_POLY1305_SHA256";
  private static final double NOT_IN_PAPER = Double.NaN;

  /**
   * A configuration, with its peak calls a second in the paper's tables II to V.
   *
   * @param chaCha whether it has the second cipher suite, which stands in for the paper's 3DES
   */
  private record Row(Setting setting, boolean chaCha, double paperRate) {
    Row(Setting setting, double paperRate) {
      this(setting, false, paperRate);
    }

    String name() {
      return setting.label() + (chaCha ? ", ChaCha20" : "");
    }
  }

  private static final List<Row> ROWS =
      List.of(
          new Row(new Setting(CHAIN, UDP, NONE), 2400),
          new Row(new Setting(CHAIN, TCP, NONE), 1139),
          new Row(new Setting(CHAIN, TLS, NONE), 695),
          new Row(new Setting(CHAIN, TLS, NONE), true, 534),
          new Row(new Setting(CHAIN, UDP, LEASED_DIGEST), 462),
          new Row(new Setting(CHAIN, TCP, LEASED_DIGEST), 361),
          new Row(new Setting(CHAIN, TLS, LEASED_DIGEST), 276),
          new Row(new Setting(CHAIN, TLS, LEASED_DIGEST), true, 244),
          new Row(new Setting(OUTBOUND, TCP, LEASED_DIGEST), 268),
          new Row(new Setting(OUTBOUND, TLS, FULL, LEASED_DIGEST), 151),
          new Row(new Setting(OUTBOUND, TLS, MUTUAL, LEASED_DIGEST), 122),
          new Row(new Setting(OUTBOUND, TLS, RESUMED, LEASED_DIGEST), 181),
          new Row(new Setting(INBOUND, TCP, NONE), 583),
          new Row(new Setting(INBOUND, TLS, FULL, NONE), 161),
          new Row(new Setting(INBOUND, TLS, MUTUAL, NONE), 115),
          new Row(new Setting(INBOUND, TLS, RESUMED, NONE), 326),
          new Row(new Setting(LOCAL, TCP, LEASED_DIGEST), 247),
          new Row(new Setting(LOCAL, TLS, FULL, LEASED_DIGEST), 91),
          new Row(new Setting(LOCAL, TLS, MUTUAL, LEASED_DIGEST), 61),
          new Row(new Setting(LOCAL, TLS, RESUMED, LEASED_DIGEST), 151),
          new Row(new Setting(CHAIN, UDP, PROXYCHAIN), NOT_IN_PAPER),
          new Row(new Setting(CHAIN, TLS, PROXYCHAIN), NOT_IN_PAPER),
          new Row(new Setting(OUTBOUND, TLS, FULL, PROXYCHAIN), NOT_IN_PAPER),
          new Row(new Setting(LOCAL, TLS, RESUMED, PROXYCHAIN), NOT_IN_PAPER));

  @Mixin private final Pace pace = new Pace(1000, 200, 12, 1).atEqualLoad();

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    try (var comparison = new Comparison(pace.start(this, testbed, figures), pace, figures)) {
      Map<Row, Variant> variants = new LinkedHashMap<>();
      for (Row row : pace.isQuick() ? List.of(ROWS.get(0), ROWS.get(ROWS.size() - 1)) : ROWS) {
        variants.put(row, comparison.enter(row.name(), ProxySetup.stateless(), load(row)));
      }
      comparison.run();
      Variant base = variants.values().iterator().next();
      Chart costs =
          figures.chart(
              "Shen et al.: cost of a call",
              "chain, UDP, open = 1",
              "Ours is the stateless proxy's CPU. The paper's is the inverse of its peak rate.");
      variants.forEach(
          (row, variant) -> {
            costs.add(
                variant.name(),
                comparison.inRounds(round -> proxyCpu(variant, round) / proxyCpu(base, round)),
                ROWS.get(0).paperRate / row.paperRate);
            figures.expect(
                pace.isQuick()
                    || variant.rounds().stream().allMatch(one -> shookHandsAs(row.setting, one)),
                variant.name() + " had other handshakes than its name says");
          });
    }
  }

  private static double proxyCpu(Variant variant, int round) {
    return variant.rounds().get(round).cpuMicros(Meters.PROXY);
  }

  private static Load load(Row row) {
    Setting setting = row.setting;
    Link kept = row.chaCha ? Link.TLS.using("TLSv1.3", CHACHA) : Link.over(setting.transport());
    Link perCall =
        switch (setting.handshake()) {
          case FULL -> setting.mode() == CHAIN ? kept : kept.perCall();
          case MUTUAL -> kept.mutual().perCall();
          case RESUMED -> kept.resumed();
        };
    Login login =
        switch (setting.auth()) {
          case NONE -> Login.NONE;
          case DIGEST, LEASED_DIGEST -> Login.DIGEST;
          case PROXYCHAIN -> Login.PROXYCHAIN;
        };
    return Load.of(login)
        .withCallerSide(setting.mode().accepts() ? perCall : kept)
        .withCalleeSide(setting.mode().connects() ? perCall : kept);
  }

  /** A few calls share a connection, or find their ticket spent. */
  private static boolean shookHandsAs(Setting setting, Measurement measured) {
    Tally calls = measured.calls();
    int sides = (setting.mode().accepts() ? 1 : 0) + (setting.mode().connects() ? 1 : 0);
    long seen =
        switch (setting.handshake()) {
          case FULL -> calls.fullHandshakes();
          case MUTUAL -> calls.mutualHandshakes();
          case RESUMED -> calls.resumedHandshakes();
        };
    return setting.transport() != TLS || seen >= 0.9 * sides * calls.completed();
  }
}
