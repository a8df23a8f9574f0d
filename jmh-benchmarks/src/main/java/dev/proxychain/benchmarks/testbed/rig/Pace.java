package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Callers;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say how many calls an experiment makes. */
public final class Pace {
  private static final int QUICK_CALLS = 20;

  @Option(names = "--users", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int users;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Calls a second. Default: ${DEFAULT-VALUE}.")
  private int rate;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "For each JVM. Default: ${DEFAULT-VALUE}.")
  private int warmUp;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Of a round. Default: ${DEFAULT-VALUE}.")
  private int seconds;

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "For each proxy, such as a profiler's. Repeatable.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--quick",
      description = "Make a few calls, to see that it works. The figures mean nothing.")
  private boolean quick;

  private boolean steadyState;
  private boolean equalLoad;

  /** Takes the defaults. */
  public Pace(int users, int rate, int warmUp, int seconds) {
    this.users = users;
    this.rate = rate;
    this.warmUp = warmUp;
    this.seconds = seconds;
  }

  /**
   * Shortens the warm-up that experiments with many JVMs or a low rate need: the JIT compiles
   * sooner, and its own CPU is not counted.
   */
  public Pace inSteadyState() {
    steadyState = true;
    return this;
  }

  /**
   * Gives each contender the rate at which it and its phones keep one core busy, starting from
   * {@code --rate}. A call's cost is then close to its cost at the peak, and not that of waking up.
   */
  public Pace atEqualLoad() {
    equalLoad = true;
    // So many contenders take long enough for the machine to drift within a round.
    rounds = 9;
    return inSteadyState();
  }

  boolean isAtEqualLoad() {
    return equalLoad && !quick;
  }

  /** Checks the options, and starts a server that has the users. */
  public Bench start(
      Experiment experiment, Testbed testbed, Figures figures, String... serveOptions)
      throws Exception {
    check(experiment, testbed, figures);
    return Bench.start(testbed, figures, users, serveOptions);
  }

  /** Checks the options, applies them to the testbed, and writes them down. */
  public void check(Experiment experiment, Testbed testbed, Figures figures) {
    if (quick) {
      users = rate = QUICK_CALLS;
      warmUp = seconds = rounds = 1;
      testbed.skipProxyWarmUp();
    }
    figures.put("quick", quick);
    figures.put("callsPerSecond", experiment.inRange("--rate", rate, 1, Callers.MAX_RATE));
    figures.put("warmUpSeconds", experiment.inRange("--warm-up", warmUp, 1, 600));
    figures.put("roundSeconds", experiment.inRange("--seconds", seconds, 1, 600));
    figures.put("rounds", experiment.inRange("--rounds", rounds, 1, 100));
    experiment.inRange("--users", users, 1, 1_000_000);
    testbed.addProxyJvmOptions(jvmOptions);
    figures.put("equalLoad", isAtEqualLoad());
    figures.put("countsCompiler", !steadyState);
    if (steadyState) {
      testbed.ignoreCompiler();
    }
    if (steadyState && !quick) {
      testbed.addProxyJvmOptions(List.of("-XX:CompileThresholdScaling=0.3"));
    }
  }

  public int users() {
    return users;
  }

  public int rate() {
    return rate;
  }

  public int warmUp() {
    return warmUp;
  }

  public int seconds() {
    return seconds;
  }

  public int rounds() {
    return rounds;
  }

  public boolean isQuick() {
    return quick;
  }
}
