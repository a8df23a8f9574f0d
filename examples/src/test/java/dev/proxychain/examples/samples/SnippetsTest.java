package dev.proxychain.examples.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A Java block in the manual that follows a comment naming a sample must be that sample. */
class SnippetsTest {
  // The servlets' samples are with the only tests that have a container to run them in.
  private static final List<Path> SOURCES =
      List.of(
          Path.of("src/main/java/dev/proxychain/examples/samples"),
          Path.of("../servlet-sample/src/test/java/dev/proxychain/sample"));
  private static final Path PROJECT = Path.of("..");
  private static final Pattern IN_SOURCE =
      Pattern.compile("(?s)// sample: (\\S+)\n(.*?)\n *// end\n");
  private static final Pattern IN_MANUAL =
      Pattern.compile("(?s)<!-- sample: (\\S+) -->(?:\\s*```java\n(.*?)\n```)?");

  @Test
  void theManualQuotesEverySampleExactly() throws IOException {
    Map<String, String> samples = samples();
    List<String> quoted = new ArrayList<>();

    for (Path page : pages()) {
      for (MatchResult snippet : find(IN_MANUAL, page)) {
        String name = snippet.group(1);
        assertThat(samples).as("the samples that %s can name", page).containsKey(name);
        assertThat(snippet.group(2)).as("%s in %s", name, page).isEqualTo(samples.get(name));
        quoted.add(name);
      }
    }

    assertThat(quoted).containsAll(samples.keySet());
  }

  @Test
  void theAdaptersPagesHaveOnlySamplesOfAtMostTenLines() throws IOException {
    for (String name : List.of("docs/jain-sip.md", "docs/servlet.md")) {
      Path page = PROJECT.resolve(name);
      assertThat(find(IN_MANUAL, page))
          .as(name)
          .hasSameSizeAs(find(Pattern.compile("```java"), page))
          .allSatisfy(snippet -> assertThat(snippet.group(2).lines()).hasSizeBetween(1, 10));
    }
  }

  private static Map<String, String> samples() throws IOException {
    Map<String, String> samples = new HashMap<>();
    List<Path> sources = new ArrayList<>();
    for (Path folder : SOURCES) {
      sources.addAll(filesIn(folder, ".java"));
    }
    for (Path source : sources) {
      for (MatchResult sample : find(IN_SOURCE, source)) {
        assertThat(samples.put(sample.group(1), sample.group(2).stripTrailing().stripIndent()))
            .isNull();
      }
    }
    return samples;
  }

  private static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(filesIn(PROJECT, ".md"));
    pages.addAll(filesIn(PROJECT.resolve("docs"), ".md"));
    return pages;
  }

  private static List<Path> filesIn(Path folder, String extension) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(extension)).toList();
    }
  }

  private static List<MatchResult> find(Pattern pattern, Path file) throws IOException {
    return pattern.matcher(Files.readString(file).replace("\r\n", "\n")).results().toList();
  }
}
