package dev.proxychain.examples.deployment;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's walkthroughs word for word in bash, each on a network of its own. */
class WalkthroughsInteropIT {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)<!-- run by: WalkthroughsInteropIT -->\n```sh\n(.*?)```");

  // The jars are built already. Whatever happens, no server stays behind.
  private static final String PREAMBLE =
      """
      set -eu
      shopt -s expand_aliases
      trap 'kill $(jobs -p) 2> /dev/null || true' EXIT
      export PATH="$1/bin:$PATH" PROXYCHAIN_WARM_UP=0
      export JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
      mvn() { :; }
      """;

  @TempDir Path folder;

  @Test
  void gettingStartedLeadsToACallThatOutlivesTheServer() throws IOException {
    String printed =
        follow(
            "getting-started.md",
            "cd '" + Path.of("..").toRealPath() + "'\n",
            "registered alice@example.com for 60 s");

    assertThat(printed.lines()).filteredOn("hung up"::equals).hasSize(2);
  }

  @Test
  void aCertificateLeadsToAVerifiedCall() throws IOException {
    follow(
        "identity.md",
        linkToTheJars(),
        "number: 12025550100",
        "attest: A",
        "sip:+12025550100@near.example;verstat=TN-Validation-Passed");
  }

  @Test
  void theIdentityServiceVerifiesWhatItSigned() throws IOException {
    follow(
        "identity-service.md",
        linkToTheJars(),
        "{\"verificationResponse\":{\"verstat\":\"TN-Validation-Passed\",\"attest\":\"A\"");
  }

  private static String linkToTheJars() throws IOException {
    return "ln -s '%s' '%s' .\n"
        .formatted(Installation.SERVER_JAR.toRealPath(), Installation.PROXY_JAR.toRealPath());
  }

  private String follow(String name, String preparation, String... promised) throws IOException {
    String page = Files.readString(Path.of("../docs", name));
    String commands = BLOCK.matcher(page).results().map(block -> block.group(1)).collect(joining());

    try (var programs = Programs.isolated(folder)) {
      Path script = programs.write("page.sh", PREAMBLE + preparation + commands);
      String printed =
          programs
              .start(List.of("bash", script.toString(), System.getProperty("java.home")))
              .input("first-password\nsecond-password\n")
              .done();

      assertThat(page).contains(promised);
      assertThat(printed).contains(promised);
      return printed;
    }
  }
}
