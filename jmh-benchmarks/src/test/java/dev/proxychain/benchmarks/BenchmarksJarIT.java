package dev.proxychain.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs suites from the packaged jar for a moment, to see that they work. It judges no speed. */
class BenchmarksJarIT {
  @TempDir Path directory;

  private List<String> results(String... selection) throws Exception {
    Path results = directory.resolve("results.csv");
    // Another JMH run on this machine must not fail the test.
    List<String> command = Programs.java(Path.of("target/benchmarks.jar"), "-Djmh.ignoreLock=true");
    command.addAll(List.of("-f", "0", "-wi", "0", "-i", "1", "-r", "10ms", "-foe", "true"));
    command.addAll(List.of("-rf", "csv", "-rff", results.toString()));
    new Programs(directory).start(command, List.of(selection)).done();
    return Files.readAllLines(results).stream().skip(1).toList();
  }

  @Test
  void theIdentitySuiteSignsAndVerifies() throws Exception {
    assertThat(results("Identity", "-p", "suite=bc/ES256/P-256"))
        .filteredOn(row -> !row.contains("inTurn:"))
        .hasSize(5);
  }

  @Test
  void everyOtherSuiteRunsAndVerificationMeasuresAcceptances() throws Exception {
    List<String> rows = results("-e", "Identity", "-p", "length=10", "-p", "key=P-256");

    // A refusal or a retransmission would have failed the run.
    assertThat(rows).filteredOn(row -> row.contains("VerifyBenchmark.alone\"")).hasSize(8);
    assertThat(rows).anyMatch(row -> row.contains("verify.ratio"));
    assertThat(rows).anyMatch(row -> row.contains("connect:server"));
  }
}
