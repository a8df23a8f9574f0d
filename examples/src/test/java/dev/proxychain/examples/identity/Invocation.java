package dev.proxychain.examples.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.proxychain.runtime.cli.Cli;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;

/** One run of {@code identity}, in this process. */
record Invocation(int status, String out, String err) {
  /** Splits a command line at its spaces; {@code ~} stands for the directory. */
  static String[] arguments(Path directory, String line) {
    return Arrays.stream(line.trim().split(" +"))
        .map(word -> word.replace("~", directory.toString()))
        .toArray(String[]::new);
  }

  static Invocation of(Path directory, String line) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Cli.run(
            new IdentityCommand(),
            new PrintWriter(out),
            new PrintWriter(err),
            arguments(directory, line));
    return new Invocation(status, out.toString(), err.toString());
  }

  String succeeded() {
    assertThat(status).as(err).isZero();
    return out;
  }

  void failed(int expectedStatus, String why) {
    assertThat(err).contains(why);
    assertThat(err.lines().count()).isBetween(1L, 2L);
    assertThat(status).isEqualTo(expectedStatus);
  }
}
