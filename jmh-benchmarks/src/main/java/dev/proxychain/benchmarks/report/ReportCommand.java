package dev.proxychain.benchmarks.report;

import dev.proxychain.benchmarks.planner.Calibrator;
import dev.proxychain.benchmarks.testbed.TestbedCommand;
import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Result;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.Cli;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code benchmarks.jar report}. */
@Command(
    name = "report",
    description = {
      "Run the papers' experiments, and write report.html, its charts and the planner's calibration.",
      "An experiment that already has its result in the folder is not run again."
    })
public final class ReportCommand implements Callable<Integer> {
  private static final List<String> EXPERIMENTS =
      List.of(
          "dacosta",
          "dacosta-proxies",
          "dacosta-preload",
          "dacosta-bye",
          "salsano",
          "shen",
          "rebahi");

  @Spec private CommandSpec spec;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: ${DEFAULT-VALUE}.")
  private Path folder = Path.of("testbed-results");

  @Option(names = "--quick", description = "Run the quick forms, to see that they work.")
  private boolean quick;

  @Override
  public Integer call() throws IOException {
    System.setProperty("java.awt.headless", "true");
    PrintWriter out = spec.commandLine().getOut();
    var page = new Page();
    boolean anyQuick = false;
    for (String experiment : EXPERIMENTS) {
      Result result = quick ? resultOf(experiment, "--quick") : resultOf(experiment);
      anyQuick |= result.isQuick();
      page.addHeading(experiment, result);
      int number = 0;
      for (Chart chart : result.charts()) {
        byte[] png = draw(chart);
        Files.write(folder.resolve(experiment + "-" + ++number + ".png"), png);
        page.add(chart, png);
      }
    }
    out.println("Wrote " + Files.writeString(folder.resolve("report.html"), page.toString()));
    if (!anyQuick) {
      resultOf("preload", "--accounts=200000");
      Path file = folder.resolve("calibration.json");
      out.printf(
          "Wrote %s, with a mean error of %.1f%%%n", file, Calibrator.calibrate(folder, file));
    }
    return 0;
  }

  private Result resultOf(String experiment, String... options) throws IOException {
    if (!Files.exists(Result.fileOf(folder, experiment))) {
      List<String> args = new ArrayList<>(List.of(experiment, "--out=" + folder));
      args.addAll(List.of(options));
      PrintWriter progress = spec.commandLine().getErr();
      progress.println("Running " + experiment);
      var discarded = new PrintWriter(Writer.nullWriter());
      if (Cli.run(new TestbedCommand(), discarded, progress, args.toArray(String[]::new)) != 0) {
        throw new Failure("testbed " + experiment + " failed. The results before it are kept.");
      }
    }
    return Result.read(folder, experiment);
  }

  private static byte[] draw(Chart chart) throws IOException {
    try {
      return ChartImage.png(chart);
    } catch (LinkageError | InternalError noFonts) {
      throw new Failure(
          "Java cannot draw text here. Install fontconfig and a font, and run this again.");
    }
  }
}
