package dev.proxychain.benchmarks.planner;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.proxychain.proxy.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks.jar plan}. */
@Command(
    name = "plan",
    description =
        "Work out the cores, proxies, memory and server for a load, on the stateless proxy.",
    sortOptions = false)
public final class PlanCommand implements Callable<Integer> {
  private static final double MEBIBYTE = 1 << 20;
  private static final int MAX_CHAIN_LENGTH = 65_535;

  @Spec private CommandSpec spec;

  @Option(names = "--users", paramLabel = "N", required = true, description = "Subscribers.")
  private long users;

  @Option(
      names = "--rate",
      paramLabel = "N",
      required = true,
      description = "Calls a second at the peak.")
  private double rate;

  @Option(
      names = "--auth",
      paramLabel = "SCHEME",
      description = "none, digest, leased-digest (the default) or proxychain.")
  private String auth = "leased-digest";

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "udp (the default), tcp or tls.")
  private Transport transport = Transport.UDP;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "Who has a connection for each call: nobody (chain, the default), callers (outbound), callees (inbound) or both (local).")
  private Setting.Mode mode = Setting.Mode.CHAIN;

  @Option(
      names = "--handshake",
      paramLabel = "KIND",
      description = "full (the default), mutual or resumed.")
  private Setting.Handshake handshake = Setting.Handshake.FULL;

  @Option(names = "--sign", description = "Sign every call with SHAKEN.")
  private boolean sign;

  @Option(names = "--verify", description = "Verify every call's PASSporT.")
  private boolean verify;

  @Option(
      names = "--round-trip-ms",
      paramLabel = "N",
      description = "To the credential server. Default: 0.")
  private double roundTripMillis;

  @Option(
      names = "--outage-hours",
      paramLabel = "N",
      description = "Size a backup file for this outage.")
  private double outageHours;

  @Option(names = "--cores-per-proxy", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int coresPerProxy = 4;

  @Option(
      names = "--utilisation",
      paramLabel = "SHARE",
      description = "Of a core at the peak. Default: ${DEFAULT-VALUE}.")
  private double utilisation = 0.6;

  @Option(names = "--calibration", paramLabel = "FILE", description = "Your own, from 'report'.")
  private @Nullable Path calibrationFile;

  @Override
  public Integer call() throws IOException {
    Calibration calibration =
        calibrationFile == null ? Calibration.shipped() : Calibration.read(calibrationFile);
    try {
      print(new Plan(demand(), calibration));
    } catch (IllegalArgumentException wrong) {
      throw new ParameterException(spec.commandLine(), wrong.getMessage(), wrong);
    }
    return 0;
  }

  private Demand demand() {
    Setting.Auth scheme =
        EnumSet.allOf(Setting.Auth.class).stream()
            .filter(known -> Setting.word(known).equalsIgnoreCase(auth))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "--auth is none, digest, leased-digest or proxychain"));
    Set<Component> identity = EnumSet.noneOf(Component.class);
    if (sign) {
      identity.add(Component.SIGNING);
    }
    if (verify) {
      identity.add(Component.VERIFYING);
    }
    var setting = new Setting(mode, transport, handshake, scheme);
    return new Demand(
        users, rate, setting, identity, roundTripMillis, outageHours, coresPerProxy, utilisation);
  }

  private void print(Plan plan) {
    row("CPU of a call", "%.0f us", plan.microsPerCall());
    plan.microsByComponent()
        .forEach((part, micros) -> row("  " + Setting.word(part), "%.0f us", micros));
    row("Proxy cores", "%.1f, each %.0f%% busy", plan.cores(), 100 * utilisation);
    row("Proxies", "%d of %d cores, with no spare", plan.proxies(), coresPerProxy);
    row("Heap of a proxy", "%,.0f MiB", plan.heapBytesPerProxy() / MEBIBYTE);
    row(
        "Credential server",
        "%,.1f fetches/s, %.3f cores",
        plan.fetchesPerSecond(),
        plan.serverCores());
    row("Wait for the server", "%.0f ms a call", plan.addedSetUpMillis());
    if (outageHours > 0 && plan.caches()) {
      row("Backup file", "%,.1f MiB for all users", plan.backupBytes() / MEBIBYTE);
    }
    if (outageHours > 0 && plan.demand().setting().auth() == Setting.Auth.PROXYCHAIN) {
      long length = plan.backupChainLength();
      row(
          "Backup chains",
          "%,d long%s",
          length,
          length > MAX_CHAIN_LENGTH ? ", which is more than a chain can be" : "");
    }
    row("Calibrated on", "%s", plan.calibration().hardware());
    row("Its mean error", "%.0f%%", plan.calibration().meanErrorPercent());
  }

  @FormatMethod
  private void row(String name, @FormatString String format, Object... values) {
    spec.commandLine()
        .getOut()
        .printf("%-24s%s%n", name, String.format(Locale.ROOT, format, values));
  }
}
