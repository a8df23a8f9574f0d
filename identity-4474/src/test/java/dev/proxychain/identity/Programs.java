package dev.proxychain.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs another implementation's command-line tool in a directory of the test's own. */
record Programs(Path directory) {
  record Outcome(int status, String output) {}

  /** Runs a command line whose arguments hold no spaces. */
  Outcome attempt(String commandLine) throws Exception {
    Path log = directory.resolve("output.log");
    Process process =
        new ProcessBuilder(commandLine.split(" "))
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(process.waitFor(60, TimeUnit.SECONDS)).as(commandLine).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Outcome(process.exitValue(), Files.readString(log).strip());
  }

  String run(String commandLine) throws Exception {
    Outcome outcome = attempt(commandLine);
    assertThat(outcome.status()).as("%s: %s", commandLine, outcome.output()).isZero();
    return outcome.output();
  }

  Path file(String name) {
    return directory.resolve(name);
  }
}
