package dev.proxychain.benchmarks.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.cli.Cli;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
  private static final String CALIBRATION =
      """
      {"format": 1, "hardware": "a test", "errorPercent": {"a": -4, "b": 8},
       "proxyMicros": {"UDP_DATA": 100, "DIGEST_OVER_UDP": 50, "PROXYCHAIN": 20,
                       "FETCH_ON_EVERY_CALL": 30, "SIGNING": 60},
       "serverMicrosPerDigest": 40, "serverMicrosPerChain": 200,
       "heapBytesPerUser": 300, "backupBytesPerUser": 128}
      """;

  @TempDir Path folder;
  private final StringWriter said = new StringWriter();

  private int plan(String calibration, String options) throws IOException {
    List<String> args = new ArrayList<>(List.of(options.split(" ", -1)));
    args.add("--calibration=" + Files.writeString(folder.resolve("calibration.json"), calibration));
    var out = new PrintWriter(said);
    return Cli.run(new PlanCommand(), out, out, args.toArray(String[]::new));
  }

  @Test
  void sizesProxiesServerAndBackup() throws IOException {
    String demand = "--users 8388608 --rate 30000 --auth proxychain --sign --utilisation 0.5";

    assertThat(plan(CALIBRATION, demand + " --outage-hours 24 --round-trip-ms 33")).isZero();

    assertThat(said.toString())
        .containsSubsequence(
            "180 us",
            "10.8, each 50%",
            "3 of 4 cores",
            "1,456 MiB",
            "300.0 fetches/s, 0.060 cores",
            " 0 ms",
            "1,024.0 MiB",
            "618 long",
            "a test",
            "6%");
  }

  @Test
  void theShippedCalibrationHasEveryComponentAndNamesItsHardware() throws IOException {
    Calibration shipped = Calibration.shipped();

    assertThat(shipped.proxyMicros()).containsOnlyKeys(Component.values());
    assertThat(shipped.errorPercent()).hasSameSizeAs(Calibrator.LEFT_OUT);
    assertThat(shipped.hardware()).contains("cores");
  }

  @Test
  void plainDigestWaitsForTheServerOnEveryCall() throws IOException {
    assertThat(plan(CALIBRATION, "--users 10000 --rate 1000 --auth digest --round-trip-ms 33"))
        .isZero();

    assertThat(said.toString())
        .contains("180 us", "1,000.0 fetches/s, 0.040 cores", "33 ms a call");
  }

  @ParameterizedTest
  @CsvSource({
    "--users 0 --rate 1, --users is from 1",
    "--users 5 --rate NaN, --rate must be more than 0",
    "--users 5 --rate 6, more than a call a second",
    "--users 5 --rate 1 --mode local, UDP has no connections",
    "--users 5 --rate 1 --transport tcp --mode local --handshake mutual, Only TLS",
    "--users 5 --rate 1 --auth digest --outage-hours 1, Plain Digest stops",
    "--users 5 --rate 1 --auth basic, --auth is none",
    "--users 5 --rate 1 --utilisation 60, --utilisation is from",
    "--users 5 --rate 1 --transport tcp, no cost for tcp-data"
  })
  void impossibleInputIsRefused(String options, String why) throws IOException {
    assertThat(plan(CALIBRATION, options)).isEqualTo(Cli.WRONG_USAGE);
    assertThat(said.toString()).startsWith("error: ").contains(why);
  }

  @ParameterizedTest
  @CsvSource({"{\"format\": 2}, newer release", "{}, not a calibration", "[, not a calibration"})
  void anUnusableCalibrationIsRefused(String calibration, String why) throws IOException {
    assertThat(plan(calibration, "--users 5 --rate 1")).isEqualTo(Cli.FAILED);
    assertThat(said.toString()).contains(why);
  }
}
