package dev.proxychain.benchmarks;

import dev.proxychain.benchmarks.meter.MeterProfiler;
import dev.proxychain.benchmarks.planner.PlanCommand;
import dev.proxychain.benchmarks.report.ReportCommand;
import dev.proxychain.benchmarks.testbed.TestbedCommand;
import dev.proxychain.runtime.cli.Cli;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** The entry point of {@code benchmarks.jar}. */
public final class Main {
  private Main() {}

  /** Runs {@code testbed}, {@code report} or {@code plan}, or else JMH with its own arguments. */
  public static void main(String[] args) throws IOException {
    switch (args.length == 0 ? "" : args[0]) {
      case "testbed" -> run(new TestbedCommand(), args);
      case "report" -> run(new ReportCommand(), args);
      case "plan" -> run(new PlanCommand(), args);
      default -> {
        Stream<String> meters = Stream.of("-prof", MeterProfiler.class.getName());
        org.openjdk.jmh.Main.main(Stream.concat(meters, Stream.of(args)).toArray(String[]::new));
      }
    }
  }

  private static void run(Object command, String[] args) {
    System.exit(Cli.runProgram(() -> command, Arrays.copyOfRange(args, 1, args.length)));
  }
}
