package dev.proxychain.runtime.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.runtime.HostPort;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class CliTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Command(name = "tool", subcommands = Run.class)
  static final class Tool {}

  @Command(name = "run")
  static final class Run extends BaseCommand implements Callable<Integer> {
    @Option(names = "--days")
    int days = 1;

    @Option(names = "--calls")
    int calls;

    @Option(names = "--listen", required = true)
    InetSocketAddress listen;

    @Option(names = "--trust")
    List<String> trust = new ArrayList<>();

    @Option(names = "--stateless")
    boolean stateless;

    @Option(names = "--read")
    Path read;

    @Override
    public Integer call() throws IOException {
      inRange("--days", days, 1, 9);
      atLeast("--calls", calls, 0);
      if (read != null) {
        Files.readString(read);
      }
      out().print(HostPort.format(listen) + " " + trust + " " + stateless);
      return 0;
    }
  }

  private int run(String... args) {
    return Cli.run(new Tool(), new PrintWriter(out), new PrintWriter(err), args);
  }

  private String config(String text) throws IOException {
    return Files.writeString(folder.resolve("options"), text).toString();
  }

  @Test
  void environmentStandsBetweenTheCommandLineAndTheFile() throws IOException {
    Map<String, String> environment =
        Map.of(
            "PROXYCHAIN_CONFIG", config("listen=127.0.0.1:1\ntrust=file\nstateless=true"),
            "PROXYCHAIN_LISTEN", "127.0.0.1:2",
            "PROXYCHAIN_TRUST", "a, b",
            "PROXYCHAIN_DAYS", "",
            "PROXYCHAIN_HELP", "true",
            "PROXYCHAIN_PORT", "tcp://192.0.2.1:5060");

    int status =
        Cli.run(
            new Tool(),
            new PrintWriter(out),
            new PrintWriter(err),
            environment,
            "run",
            "--listen=127.0.0.1:3");

    assertThat(status).as(err::toString).isZero();
    assertThat(out).hasToString("127.0.0.1:3 [a, b] true");
  }

  @Test
  void fileSuppliesRequiredRepeatedAndBooleanOptions() throws IOException {
    String file = config("\uFEFFlisten = [::1]:80\r\ntrust = a, b\r\nstateless = true\r\n");

    assertThat(run("run", "--config", file)).as(err::toString).isZero();
    assertThat(out).hasToString("[::1]:80 [a, b] true");
  }

  @Test
  void repeatedKeyAddsUpOrElseIsWarnedOf() throws IOException {
    String file =
        config("listen=a:1\ntrust=a,\\\n  b\n# no continuation \\\ntrust=c\\\\\nlisten=b:2\n");

    assertThat(run("run", "--config", file)).as(err::toString).isZero();

    assertThat(out).hasToString("b:2 [a, b, c\\] false");
    assertThat(err.toString()).contains("'listen' on lines 1 and 6").hasLineCount(1);
  }

  @Test
  void commandLineWinsOverFile() throws IOException {
    String file = config("listen=a:1\ntrust=a,b\nstateless=false");

    assertThat(run("--config=" + file, "run", "--trust", "c")).as(err::toString).isZero();
    assertThat(out).hasToString("a:1 [c] false");
  }

  @Test
  void misspeltKeyIsWrongUsage() throws IOException {
    assertThat(run("run", "--config", config("listen=a:1\ntrusts=a"))).isEqualTo(2);
    assertThat(err.toString()).contains("'trusts'").hasLineCount(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "walk", "run", "run --listen 80", "run --listen a:65536"})
  void wrongUsageTakesTwoLines(String line) {
    assertThat(run(line.isEmpty() ? new String[0] : line.split(" "))).isEqualTo(2);
    assertThat(err.toString()).hasLineCount(2).contains("--help");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--days=0|--days must be from 1 to 9",
        "--days=10|--days must be from 1 to 9",
        "--calls=-1|--calls must be at least 0"
      })
  void valueOutOfRangeIsWrongUsage(String option, String message) {
    assertThat(run("run", "--listen=a:1", option)).isEqualTo(2);
    assertThat(err.toString()).contains(message);
  }

  @Test
  void malformedAddressIsExplainedWithoutAnExceptionName() {
    assertThat(run("run", "--listen=80")).isEqualTo(2);
    assertThat(err.toString()).contains("'80' is not HOST:PORT").doesNotContain("Exception");
  }

  @Test
  void failureTakesOneLine() {
    assertThat(run("run", "--listen=a:1", "--read", folder + "/no\nfile")).isEqualTo(1);
    assertThat(err.toString()).hasLineCount(1).contains("no file does not exist");
  }

  @Test
  void passwordIsTheFirstLineWithItsSpaces() throws IOException {
    assertThat(password(" pä ss \r\nmore".getBytes(UTF_8))).isEqualTo(" pä ss ");
    assertThatThrownBy(() -> password(new byte[] {'\n'})).hasMessageContaining("empty");
    assertThatThrownBy(() -> password(new byte[] {(byte) 0xe4})).hasMessageContaining("UTF-8");
    assertThatThrownBy(() -> password(new byte[1025])).hasMessageContaining("longer");
  }

  private static String password(byte[] input) throws IOException {
    return PasswordInput.read(new ByteArrayInputStream(input));
  }
}
