package dev.proxychain.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the console blocks of docs/provisioning.md, with curl and jq, against the packaged jar. */
class ProvisioningPageInteropIT {
  private static final Pattern BLOCK = Pattern.compile("(?s)```console\n(.*?)```");
  private static final String PROMPT = "$ ";

  @Test
  void examplesPrintWhatThePageShows(@TempDir Path folder) throws IOException {
    List<String> lines =
        BLOCK
            .matcher(Files.readString(Path.of("../docs/provisioning.md")))
            .results()
            .flatMap(block -> block.group(1).lines())
            .toList();
    List<String> commands =
        lines.stream()
            .filter(line -> line.startsWith(PROMPT))
            .map(line -> line.substring(PROMPT.length()))
            .toList();
    List<String> shown =
        lines.stream()
            .filter(line -> !line.startsWith(PROMPT))
            .map(ProvisioningPageInteropIT::patternOf)
            .toList();
    List<String> jar = Programs.java(Path.of("target/credential-server.jar"));
    jar.add("--home=home");

    try (var programs = new Programs(folder)) {
      programs.start(jar, List.of("init", "--realm=example.com")).done();
      Program server =
          programs.start(jar, List.of("serve", "--listen=127.0.0.1:0", "--admin=127.0.0.1:0"));
      String url = server.await("^ready .* admin (http://127\\.0\\.0\\.1:\\d+)\\R").group(1);
      String script =
          """
          set -euo pipefail
          API=%s/v1
          jar=("$@")
          server() { "${jar[@]}" "$@"; }
          """
                  .formatted(url)
              + String.join("\n", commands);

      List<String> printed =
          programs
              .start(List.of("bash", programs.write("page.sh", script).toString()), jar)
              .done()
              .lines()
              .toList();

      assertThat(printed)
          .isNotEmpty()
          .zipSatisfy(shown, (line, pattern) -> assertThat(line).matches(pattern));
      assertThat(server.terminate().exits(0).output())
          .contains("no valid token")
          .doesNotContain("pcat_", "horse", "ERROR", "Exception");
    }
  }

  // An ellipsis stands for any text.
  private static String patternOf(String shown) {
    return Stream.of(shown.split("…", -1)).map(Pattern::quote).collect(Collectors.joining(".+"));
  }
}
