package dev.proxychain.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.server.internal.command.RootCommand;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.stream.Stream;

/** How a command ended. */
public record Outcome(int status, String out, String err) {

  /** Runs a command of the server's jar in this JVM. */
  public static Outcome of(Path home, Clock clock, String input, String... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    var command = new RootCommand(new ByteArrayInputStream(input.getBytes(UTF_8)), clock);
    String[] all =
        Stream.concat(Stream.of(args), Stream.of("--home=" + home)).toArray(String[]::new);
    int status = Cli.run(command, new PrintWriter(out), new PrintWriter(err), all);
    return new Outcome(status, out.toString(), err.toString());
  }

  /** Asserts that it succeeded, and returns its output. */
  public String done() {
    assertThat(status).as(err).isZero();
    return out;
  }

  /** Asserts that it failed with this status, and said why in one or two lines. */
  public void failed(int expectedStatus, String reason) {
    assertThat(err).contains(reason).doesNotContain("Exception");
    assertThat(err.lines()).hasSizeBetween(1, 2);
    assertThat(status).as(err).isEqualTo(expectedStatus);
  }
}
