package dev.proxychain.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.runtime.cli.Cli;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Runs each page's {@code sh} blocks that have no note, in order and in this process. A page that
 * does not begin with {@code init} finds what docs/getting-started.md leaves behind.
 */
class ManualCommandsTest {
  private static final Map<String, String> COPIES =
      Map.of(
          "chain.pem", "example.com-ec.pem",
          "key.pem", "example.com-ec.key",
          "web.pem", "example.com-rsa.pem",
          "web.key", "example.com-rsa.key",
          "peers.pem", "ca.pem",
          "sti-pa-root.pem", "ca.pem");

  @TempDir Path folder;

  static Stream<Page> pages() throws IOException {
    return Page.all().stream().filter(page -> !linesOf(page).isEmpty());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyCommandSucceeds(Page page) throws IOException {
    List<String> lines = linesOf(page);
    writeFiles();
    if (lines.stream().anyMatch(line -> line.contains(".pem"))) {
      writeCertificates();
    }
    if (!lines.get(0).startsWith("credential-server init")) {
      run("credential-server init --realm example.com");
      run("credential-server proxy add edge --out edge.bundle");
      run("credential-server user add alice --password-stdin --proxy edge");
    }

    lines.forEach(this::run);
  }

  private static List<String> linesOf(Page page) {
    return page.blocks().stream()
        .filter(Page.Block::isRunInProcess)
        .flatMap(block -> ShownCommand.linesOf(block.text()).stream())
        .toList();
  }

  private void writeFiles() throws IOException {
    Files.writeString(file("numbers.txt"), "+12025550300\n+12025550400..+12025550499\n");
    Files.writeString(file("subscribers.csv"), "username,domain,password\n100,example.com,pw\n");
    Files.writeString(file("redis.password"), "correct horse\n");
    Files.writeString(
        file("proxy.properties"),
        "server=127.0.0.1:7400\nbundle=" + file("edge.bundle").toString().replace('\\', '/'));
  }

  private void writeCertificates() throws IOException {
    run("proxychain-proxy identity test-ca --out pki --domain example.com");
    for (var copy : COPIES.entrySet()) {
      Files.copy(file("pki").resolve(copy.getValue()), file(copy.getKey()));
    }
  }

  private void run(String line) {
    ShownCommand command =
        ShownCommand.in(line)
            .orElseThrow(() -> new AssertionError("Its block needs a note: " + line));
    CommandSpec spec = command.spec();
    List<String> arguments = new ArrayList<>();
    String before = "";
    for (String word : command.arguments()) {
      arguments.add(takesAFile(spec, before) || word.endsWith(".csv") ? "" + file(word) : word);
      before = word;
    }
    assertThat(spec.name()).as("what would not end").isNotIn("serve", "jain-sip-proxy", "answer");
    if (command.program().equals(ShownCommand.SERVER)) {
      arguments.add("--home=" + file("home"));
    } else if (spec.name().equals("run") && !arguments.contains("--check-config")) {
      arguments.add("--check-config");
    }

    var printed = new StringWriter();
    var out = new PrintWriter(printed);
    int status =
        Cli.run(ShownCommand.rootOf(command.program()), out, out, arguments.toArray(String[]::new));

    assertThat(status).as("%s%n%s", line, printed).isZero();
  }

  private static boolean takesAFile(CommandSpec spec, String word) {
    OptionSpec option = word.startsWith("--") ? spec.findOption(word) : null;
    return word.equals("--config")
        || (option != null && List.of(option.auxiliaryTypes()).contains(Path.class));
  }

  /** Whatever folder a page names, the file is in this test's. */
  private Path file(String shown) {
    return folder.resolve(Path.of(shown).getFileName());
  }
}
