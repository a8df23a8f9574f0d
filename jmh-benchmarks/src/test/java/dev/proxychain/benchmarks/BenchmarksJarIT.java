package dev.proxychain.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs suites from the packaged jar for a moment, to see that they work. It judges no speed. */
class BenchmarksJarIT {
  @TempDir Path directory;

  private List<String> results(String... selection) throws Exception {
    Path results = directory.resolve("results.csv");
    Path log = directory.resolve("jmh.log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Another JMH run on this machine must not fail the test.
    command.addAll(List.of("-Djmh.ignoreLock=true", "-jar", "target/benchmarks.jar"));
    command.addAll(List.of("-f", "0", "-wi", "0", "-i", "1", "-r", "10ms", "-foe", "true"));
    command.addAll(List.of("-rf", "csv", "-rff", results.toString()));
    command.addAll(List.of(selection));
    Process jmh =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(jmh.waitFor(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      jmh.destroyForcibly();
    }
    assertThat(jmh.exitValue()).as(Files.readString(log)).isZero();
    return Files.readAllLines(results).stream().skip(1).toList();
  }

  @Test
  void theIdentitySuiteSignsAndVerifies() throws Exception {
    assertThat(results("Identity", "-p", "suite=bc/ES256/P-256"))
        .filteredOn(row -> !row.contains("inTurn:"))
        .hasSize(5);
  }
}
