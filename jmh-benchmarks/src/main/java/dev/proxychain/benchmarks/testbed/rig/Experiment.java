package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.runtime.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * What all experiments share. One prints its figures and writes them to {@code NAME.json}. It exits
 * with 1 if the product did something wrong, and never because of a time or a size.
 */
public abstract class Experiment implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  private Path out = Path.of("testbed-results");

  @Option(names = "--server-jar", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
  private Path serverJar = Path.of("credential-server/target/credential-server.jar");

  @Option(names = "--proxy-jar", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
  private Path proxyJar = Path.of("examples/target/proxychain-proxy.jar");

  @Option(
      names = "--max-minutes",
      paramLabel = "N",
      description = "Give up after this long. Default: ${DEFAULT-VALUE}.")
  private int maxMinutes = 60;

  @Option(
      names = "--no-proxy-warm-up",
      description = "Start each proxy with --warm-up=0, as --quick does.")
  private boolean skipsProxyWarmUp;

  protected abstract void run(Testbed testbed, Figures figures) throws Exception;

  public final int inRange(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw new ParameterException(
          spec.commandLine(), "%s must be from %d to %d".formatted(option, min, max));
    }
    return value;
  }

  @Override
  public final Integer call() throws Exception {
    for (Path jar : List.of(serverJar, proxyJar)) {
      if (!Files.isRegularFile(jar)) {
        throw new Failure(
            jar + " does not exist. Run 'mvn -DskipTests package', and this from the same folder.");
      }
    }
    Duration limit = Duration.ofMinutes(inRange("--max-minutes", maxMinutes, 1, 1440));
    Path file = Result.fileOf(Files.createDirectories(out), spec.name());
    var figures = new Figures(spec.name());
    try (var testbed = new Testbed(serverJar, proxyJar, limit, spec.commandLine().getErr())) {
      if (skipsProxyWarmUp) {
        testbed.skipProxyWarmUp();
      }
      run(testbed, figures);
    }
    spec.commandLine().getOut().println(figures.toJson());
    Files.writeString(file, figures.toJson() + "\n");
    figures.requireNoFault();
    return 0;
  }
}
