package dev.proxychain.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** One line of {@code checks.txt}: a search for a goal of a model, with some options on. */
record Check(Kind kind, String model, String goal, List<String> options, boolean slow) {
  enum Kind {
    SAFE,
    ATTACK,
    BROKEN,
    HONEST
  }

  static List<Check> all() throws IOException {
    return Files.readAllLines(Path.of("checks.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(Check::parse)
        .toList();
  }

  static Check parse(String line) {
    if (!line.matches("(safe|attack|broken|honest) +\\w+\\.(maude|pml)( +\\w+)+")) {
      throw new IllegalArgumentException("Not KIND MODEL GOAL [OPTION...] [slow]: " + line);
    }
    boolean slow = line.endsWith(" slow");
    List<String> words = List.of(line.split(" +"));
    return new Check(
        Kind.valueOf(words.get(0).toUpperCase(Locale.ROOT)),
        words.get(1),
        words.get(2),
        words.subList(3, words.size() - (slow ? 1 : 0)),
        slow);
  }

  Checker checker() {
    return model.endsWith(".pml") ? new Spin() : new Maude();
  }

  Path file() {
    return Path.of(model.endsWith(".pml") ? "spin" : "maude", model).toAbsolutePath();
  }

  /** Returns the search alone, whatever is expected of it. */
  String name() {
    return String.join(" ", model, goal, String.join(" ", options)).strip();
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " " + name();
  }
}
