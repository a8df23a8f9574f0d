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

/** Runs the commands of docs/identity.md in bash, on a network of their own. */
class IdentityPageInteropIT {
  private static final Pattern BLOCK = Pattern.compile("(?s)```sh\n(.*?)```");

  @Test
  void thePageLeadsFromACertificateToAVerifiedCall(@TempDir Path folder) throws IOException {
    String page = Files.readString(Path.of("../docs/identity.md"));
    String commands =
        BLOCK
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .collect(joining())
            .replace("java -jar proxychain-proxy.jar", java(Installation.PROXY_JAR))
            .replace("java -jar credential-server.jar", java(Installation.SERVER_JAR))
            .replace("proxy run ", "proxy run --warm-up 0 ");

    try (var programs = Programs.isolated(folder)) {
      // If a command fails, no server stays behind.
      String script =
          "set -eu\nshopt -s expand_aliases\ntrap 'kill $(jobs -p) 2> /dev/null || true' ERR\n"
              + commands;
      String printed =
          programs.start(List.of("bash", programs.write("page.sh", script).toString())).done();

      for (String promised :
          List.of(
              "number: 12025550100",
              "attest: A",
              "sip:+12025550100@near.example;verstat=TN-Validation-Passed")) {
        assertThat(page).contains(promised);
        assertThat(printed).contains(promised);
      }
    }
  }

  private static String java(Path jar) {
    return String.join(" ", Programs.java(jar));
  }
}
