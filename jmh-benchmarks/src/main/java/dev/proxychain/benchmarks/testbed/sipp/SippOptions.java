package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The sizes, rates and durations of {@link SippExperiment}. */
final class SippOptions {
  private static final int QUICK_CALLS = 20;
  private static final int MAX_RATE = 20_000;
  private static final int MAX_COUNT = 1_000_000;

  @Option(names = "--users", paramLabel = "N", description = "Who call. Default: ${DEFAULT-VALUE}.")
  int users = 10_000;

  @Option(
      names = "--stateful-rate",
      paramLabel = "N",
      description = "Calls a second. Default: ${DEFAULT-VALUE}.")
  int statefulRate = 1000;

  @Option(
      names = "--stateless-rate",
      paramLabel = "N",
      description = "Calls a second. Default: ${DEFAULT-VALUE}.")
  int statelessRate = 2000;

  @Option(
      names = "--cold-rate",
      paramLabel = "N",
      description = "Calls a second after a cold start. Default: ${DEFAULT-VALUE}.")
  int coldRate = 2000;

  @Option(
      names = "--cold-calls",
      paramLabel = "N",
      description = "After a cold start. Default: ${DEFAULT-VALUE}.")
  int coldCalls = 20_000;

  @Option(
      names = "--phones",
      paramLabel = "N",
      description = "That register. Default: ${DEFAULT-VALUE}.")
  int phones = 50_000;

  @Option(
      names = "--register-rate",
      paramLabel = "N",
      description = "Phones a second. Default: ${DEFAULT-VALUE}.")
  int registerRate = 10_000;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "Of calls before a JVM's first steady round. Default: ${DEFAULT-VALUE}.")
  int warmUp = 30;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "That are measured in a steady round. Default: ${DEFAULT-VALUE}.")
  int seconds = 8;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Default: 2 for STATEFUL and COLD, whose rounds are long, and otherwise 3.")
  private @Nullable Integer rounds;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "For each proxy, such as a profiler's. Repeatable.")
  List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--quick",
      description = "Make a few calls, to see that it works. The figures mean nothing.")
  boolean quick;

  /** Checks the options, and writes them down. */
  void check(Experiment experiment, Figures figures) {
    if (quick) {
      users = phones = coldCalls = QUICK_CALLS;
      statefulRate = statelessRate = QUICK_CALLS;
      coldRate = registerRate = 5 * QUICK_CALLS;
      warmUp = seconds = 1;
      rounds = 1;
    }
    figures.put("quick", quick);
    figures.put("users", experiment.inRange("--users", users, 1, MAX_COUNT));
    figures.put("statefulRate", experiment.inRange("--stateful-rate", statefulRate, 1, MAX_RATE));
    figures.put(
        "statelessRate", experiment.inRange("--stateless-rate", statelessRate, 1, MAX_RATE));
    figures.put("coldRate", experiment.inRange("--cold-rate", coldRate, 1, MAX_RATE));
    figures.put("coldCalls", experiment.inRange("--cold-calls", coldCalls, 1, MAX_COUNT));
    figures.put("phones", experiment.inRange("--phones", phones, 1, MAX_COUNT));
    figures.put(
        "registerRate", experiment.inRange("--register-rate", registerRate, 1, Callers.MAX_RATE));
    figures.put("warmUpSeconds", experiment.inRange("--warm-up", warmUp, 1, 600));
    figures.put("roundSeconds", experiment.inRange("--seconds", seconds, 1, 600));
    figures.put("jvmOptions", jvmOptions);
    if (rounds != null) {
      experiment.inRange("--rounds", rounds, 1, 100);
    }
  }

  int roundsOr(int usual) {
    return rounds == null ? usual : rounds;
  }
}
