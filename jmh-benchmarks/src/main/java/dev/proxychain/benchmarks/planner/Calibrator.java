package dev.proxychain.benchmarks.planner;

import static dev.proxychain.benchmarks.planner.Setting.Auth.LEASED_DIGEST;
import static dev.proxychain.benchmarks.planner.Setting.Auth.NONE;
import static dev.proxychain.benchmarks.planner.Setting.Auth.PROXYCHAIN;
import static dev.proxychain.benchmarks.planner.Setting.Mode.CHAIN;
import static dev.proxychain.benchmarks.planner.Setting.Mode.INBOUND;
import static dev.proxychain.benchmarks.planner.Setting.Mode.LOCAL;
import static dev.proxychain.benchmarks.planner.Setting.Mode.OUTBOUND;
import static dev.proxychain.benchmarks.testbed.rig.Meters.PROXY;
import static dev.proxychain.benchmarks.testbed.rig.Meters.SERVER;
import static dev.proxychain.proxy.transport.Transport.TCP;
import static dev.proxychain.proxy.transport.Transport.TLS;
import static dev.proxychain.proxy.transport.Transport.UDP;

import dev.proxychain.benchmarks.planner.Setting.Handshake;
import dev.proxychain.benchmarks.testbed.papers.DacostaExperiment;
import dev.proxychain.benchmarks.testbed.papers.RebahiExperiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Result;
import dev.proxychain.proxy.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Derives the components' costs as Shen et al. do: each measured setting adds one unknown part. */
public final class Calibrator {
  private static final String SHAKEN = "ES256 P-256";

  /** The paper checks its model on the local mode. We add Proxychain on other transports. */
  static final List<Setting> LEFT_OUT =
      List.of(
          new Setting(LOCAL, TCP, LEASED_DIGEST),
          new Setting(LOCAL, TLS, Handshake.FULL, LEASED_DIGEST),
          new Setting(LOCAL, TLS, Handshake.MUTUAL, LEASED_DIGEST),
          new Setting(LOCAL, TLS, Handshake.RESUMED, LEASED_DIGEST),
          new Setting(CHAIN, TLS, PROXYCHAIN),
          new Setting(OUTBOUND, TLS, Handshake.FULL, PROXYCHAIN),
          new Setting(LOCAL, TLS, Handshake.RESUMED, PROXYCHAIN));

  private Calibrator() {}

  /** Writes a calibration from a folder of results, and returns its mean error in percent. */
  public static double calibrate(Path results, Path file) throws IOException {
    Result shen = Result.read(results, "shen");
    Result dacosta = Result.read(results, "dacosta");
    Result rebahi = Result.read(results, "rebahi");
    Result preload = Result.read(results, "preload");

    ToDoubleFunction<Setting> measured = setting -> shen.cpuMicros(setting.label(), PROXY);
    Map<Component, Double> costs = derive(measured);
    Map<String, Double> errors = new LinkedHashMap<>();
    for (Setting setting : LEFT_OUT) {
      double predicted = new CostModel(costs).costOf(setting);
      errors.put(setting.label(), 100 * (predicted / measured.applyAsDouble(setting) - 1));
    }
    String leased = DacostaExperiment.LEASED_DIGEST;
    String unsigned = RebahiExperiment.UNSIGNED;
    costs.put(
        Component.FETCH_ON_EVERY_CALL, added(dacosta, DacostaExperiment.DIGEST, leased, PROXY));
    costs.put(Component.SIGNING, added(rebahi, SHAKEN, unsigned, PROXY));
    costs.put(Component.VERIFYING, added(rebahi, SHAKEN, unsigned, RebahiExperiment.VERIFIER));
    var calibration =
        new Calibration(
            Calibration.FORMAT,
            shen.hardware(),
            costs,
            added(dacosta, DacostaExperiment.DIGEST, leased, SERVER),
            added(dacosta, DacostaExperiment.PROXYCHAIN, leased, SERVER)
                * DacostaExperiment.CHAIN_LENGTH,
            preload.number("heapBytesPerUser"),
            preload.number("storedBytesPerUser"),
            errors);
    Files.writeString(file, Figures.toJson(calibration) + "\n");
    return calibration.meanErrorPercent();
  }

  private static double added(Result result, String with, String without, String process) {
    return Math.max(0, result.cpuMicros(with, process) - result.cpuMicros(without, process));
  }

  static Map<Component, Double> derive(ToDoubleFunction<Setting> measured) {
    Map<Component, Double> costs = new EnumMap<>(Component.class);
    for (Setting setting : inOrderOfUnknowns()) {
      List<Component> parts = CostModel.componentsOf(setting);
      double known = parts.stream().mapToDouble(part -> costs.getOrDefault(part, 0.0)).sum();
      parts.removeIf(costs::containsKey);
      costs.put(parts.get(0), measured.applyAsDouble(setting) - known);
    }
    return costs;
  }

  private static List<Setting> inOrderOfUnknowns() {
    List<Setting> settings = new ArrayList<>();
    for (Transport transport : List.of(UDP, TCP, TLS)) {
      settings.add(new Setting(CHAIN, transport, NONE));
      settings.add(new Setting(CHAIN, transport, LEASED_DIGEST));
    }
    settings.add(new Setting(CHAIN, UDP, PROXYCHAIN));
    settings.add(new Setting(OUTBOUND, TCP, LEASED_DIGEST));
    settings.add(new Setting(INBOUND, TCP, NONE));
    for (Handshake handshake : Handshake.values()) {
      settings.add(new Setting(OUTBOUND, TLS, handshake, LEASED_DIGEST));
      settings.add(new Setting(INBOUND, TLS, handshake, NONE));
    }
    return settings;
  }
}
