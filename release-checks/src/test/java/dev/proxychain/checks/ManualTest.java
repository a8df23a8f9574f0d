package dev.proxychain.checks;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The manual's links, blocks and options, by the rules in CONTRIBUTING.md. */
class ManualTest {
  private static final String PAGES = "dev.proxychain.checks.Page#all";
  private static final String RUN_BY = "run by: ";
  private static final Pattern OPTION = Pattern.compile("(?<![\\w-])--[a-z][a-z0-9-]*");
  // Cli adds these as it runs a command.
  private static final Set<String> COMMON = Set.of("--help", "--config", "--version");
  // A code span that starts so shows another program's options.
  private static final Pattern FOREIGN = Pattern.compile("(mysql|mariadb-dump|pg_restore|\\.ci/)");

  private static final Set<String> PRODUCT_OPTIONS =
      optionsOf(List.of(ShownCommand.SERVER, ShownCommand.PROXY));
  private static final Set<String> BENCHMARK_OPTIONS = optionsOf(ShownCommand.BENCHMARKS);

  @ParameterizedTest
  @MethodSource(PAGES)
  void linksLeadToAFileAndAHeading(Page page) throws IOException {
    for (String link : page.links()) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
      assertThat(target).as("%s in %s", link, page).exists();
      if (parts.length == 2) {
        assertThat(Page.read(target).anchors()).as("%s in %s", link, page).contains(parts[1]);
      }
    }
  }

  @Test
  void theFirstPageListsEveryOther() throws IOException {
    Page first = Page.read(Page.PROJECT.resolve("docs/README.md"));

    assertThat(Page.all())
        .filteredOn(page -> page.file().startsWith(first.file().getParent()) && !page.equals(first))
        .map(page -> page.file().getFileName().toString())
        .isNotEmpty()
        .isSubsetOf(first.links());
  }

  @ParameterizedTest
  @MethodSource(PAGES)
  void aBlockIsRunOrSaysWhyNot(Page page) throws IOException {
    for (Page.Block block : page.blocks()) {
      if (block.note().startsWith(RUN_BY)) {
        assertThat(sourceOf(block.note().substring(RUN_BY.length())))
            .content()
            .contains(page.file().getFileName().toString());
      } else if (!block.isRunInProcess() && !Set.of("text", "json").contains(block.language())) {
        assertThat(block.note())
            .as("the note of %s in %s", block, page)
            .matches("(sample|not run): .+");
      }
    }
    assertThat(commandsIn(page.indentedBlocks()))
        .as("commands in %s that are run only once they are in a fenced block", page)
        .allMatch(command -> ShownCommand.BENCHMARKS.contains(command.program()));
  }

  @ParameterizedTest
  @MethodSource(PAGES)
  void aCommandThatIsShownHasItsOptions(Page page) {
    List<String> blocks = new ArrayList<>(page.indentedBlocks());
    page.blocks().forEach(block -> blocks.add(block.text()));

    for (ShownCommand command : commandsIn(blocks)) {
      CommandSpec spec = command.spec();
      assertThat(spec.subcommands()).as("%s in %s is a whole command", command, page).isEmpty();
      assertThat(optionsIn(String.join(" ", command.arguments())))
          .as("%s in %s", command, page)
          .allMatch(option -> COMMON.contains(option) || spec.findOption(option) != null);
    }
  }

  @ParameterizedTest
  @MethodSource(PAGES)
  void anOptionThatIsNamedExists(Page page) {
    Stream<String> ours = page.codeSpans().stream().filter(it -> !FOREIGN.matcher(it).lookingAt());

    assertThat(optionsIn(ours.collect(joining(" "))))
        .filteredOn(option -> !exists(option))
        .as("unknown options in %s", page)
        .isEmpty();
  }

  @Test
  void everyOptionOfTheServerAndTheProxyIsNamed() throws IOException {
    Set<String> named = optionsIn(Page.all().stream().map(Page::text).collect(joining()));

    assertThat(PRODUCT_OPTIONS).isNotEmpty().filteredOn(it -> !named.contains(it)).isEmpty();
  }

  // One that ends in a dash, as in "--identity-...", stands for a family.
  private static boolean exists(String option) {
    return Stream.of(COMMON, PRODUCT_OPTIONS, BENCHMARK_OPTIONS)
        .flatMap(Set::stream)
        .anyMatch(known -> option.endsWith("-") ? known.startsWith(option) : known.equals(option));
  }

  private static List<ShownCommand> commandsIn(List<String> blocks) {
    return blocks.stream()
        .flatMap(block -> ShownCommand.linesOf(block).stream())
        .flatMap(line -> ShownCommand.in(line).stream())
        .toList();
  }

  private static Set<String> optionsIn(String text) {
    return OPTION.matcher(text).results().map(MatchResult::group).collect(toSet());
  }

  private static Set<String> optionsOf(List<String> programs) {
    return programs.stream()
        .flatMap(program -> optionsOf(ShownCommand.treeOf(program)))
        .collect(toSet());
  }

  private static Stream<String> optionsOf(CommandLine command) {
    return Stream.concat(
        command.getCommandSpec().options().stream().map(option -> option.longestName()),
        command.getSubcommands().values().stream().flatMap(ManualTest::optionsOf));
  }

  private static Path sourceOf(String test) throws IOException {
    for (String module : List.of("examples", "credential-server")) {
      try (Stream<Path> files = Files.walk(Page.PROJECT.resolve(module).resolve("src/test/java"))) {
        var source = files.filter(file -> file.endsWith(test + ".java")).findAny();
        if (source.isPresent()) {
          return source.get();
        }
      }
    }
    throw new AssertionError("There is no test " + test);
  }
}
