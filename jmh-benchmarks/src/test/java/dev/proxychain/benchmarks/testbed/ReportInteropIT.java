package dev.proxychain.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The papers' experiments in their quick form. Drawing their charts needs the system's fonts. */
class ReportInteropIT {
  @Test
  void everyExperimentRunsWithoutAFaultAndIsDrawn(@TempDir Path folder) throws Exception {
    TinyRun.run(folder, "report --quick");

    String page = Files.readString(folder.resolve("report.html"));
    assertThat(page.split("<img ", -1)).hasSize(1 + 11);
    assertThat(page).contains("quick form").doesNotContain("Fault:", "http://", "https://");
    assertThat(folder.resolve("calibration.json")).doesNotExist();
  }
}
