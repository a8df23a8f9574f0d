package dev.proxychain.checks;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the project. */
record Page(Path file, String text) {
  static final Path PROJECT = Path.of("..");

  private static final Pattern FENCED =
      Pattern.compile("(?ms)^(?:<!-- ([^\n]*) -->\n)?```(\\w*)\n(.*?)^```$");
  private static final Pattern INDENTED = Pattern.compile("(?<=\n\n)(?: {4}.*\n)+");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
  private static final Pattern LINK = Pattern.compile("(?:]\\(|<img src=\")([^)\"\\s]+)");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  /** A fenced block. Its note is the comment on the line above, or empty. */
  record Block(String note, String language, String text) {
    boolean isRunInProcess() {
      return note.isEmpty() && language.equals("sh");
    }
  }

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>();
    for (String folder : List.of(".", "docs", "spring-boot-sample")) {
      try (Stream<Path> files = Files.list(PROJECT.resolve(folder))) {
        for (Path file : files.filter(each -> each.toString().endsWith(".md")).sorted().toList()) {
          pages.add(read(file));
        }
      }
    }
    return pages;
  }

  static Page read(Path file) throws IOException {
    return new Page(file.normalize(), Files.readString(file).replace("\r\n", "\n"));
  }

  List<Block> blocks() {
    return FENCED
        .matcher(text)
        .results()
        .map(it -> new Block(requireNonNullElse(it.group(1), ""), it.group(2), it.group(3)))
        .toList();
  }

  List<String> indentedBlocks() {
    return find(INDENTED, 0);
  }

  List<String> codeSpans() {
    return find(CODE, 1);
  }

  /** Returns the targets that lie in the project. */
  List<String> links() {
    return find(LINK, 1).stream().filter(link -> !link.contains("://")).toList();
  }

  /** Returns the headings, spelled as GitHub does in a link. */
  List<String> anchors() {
    return find(HEADING, 1).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private List<String> find(Pattern pattern, int group) {
    String unfenced = FENCED.matcher(text).replaceAll("");
    return pattern.matcher(unfenced).results().map(found -> found.group(group)).toList();
  }

  @Override
  public String toString() {
    return PROJECT.relativize(file).toString();
  }
}
