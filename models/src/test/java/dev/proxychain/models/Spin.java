package dev.proxychain.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles a Promela model and searches it exhaustively, with no lossy hashing. */
final class Spin implements Checker {
  private static final int MAX_DEPTH = 100_000;
  private static final int MAX_MEGABYTES = 2048;

  private static final Pattern STATES = Pattern.compile("(?m)^ *([0-9.e+]+) states, stored");

  @Override
  public Outcome search(Path model, String goal, List<String> options, Workspace workspace)
      throws IOException, InterruptedException {
    String source = Files.readString(model);
    List<String> spin = new ArrayList<>(List.of("spin", "-DGOAL=" + goal));
    for (String option : options) {
      // The preprocessor would take a misspelt one without a word.
      if (!Pattern.compile("(?m)^#ifn?def " + option + "\\b").matcher(source).find()) {
        throw new IOException("The model has no option " + option);
      }
      spin.add("-D" + option);
    }
    // Spin looks for a trail beside the model, and hands the model's path to a shell.
    String name = model.getFileName().toString();
    Files.writeString(workspace.folder().resolve(name), source);
    Files.writeString(
        workspace.folder().resolve("goal.pml"), Files.readString(Path.of("spin", "goal.pml")));

    String problems = workspace.run("spin.txt", with(spin, "-a", name));
    if (!problems.isBlank()) {
      throw new IOException("The model has an error:\n" + problems);
    }
    // For most checks, optimising would take longer than the search.
    String level = options.contains("LARGE") ? "-O2" : "-O0";
    workspace.run(
        "gcc.txt",
        List.of("gcc", level, "-w", "-DSAFETY", "-DMEMLIM=" + MAX_MEGABYTES, "-opan", "pan.c"));
    String output = workspace.run("search.txt", List.of("./pan", "-n", "-m" + MAX_DEPTH));

    // Spin reports an index out of range as a violated assertion too.
    if (output.contains("assertion violated  !(" + goal + ") ")) {
      workspace.run("trace.txt", with(spin, "-t", "-p", name));
      return new Reached(workspace.folder().resolve("trace.txt"));
    }
    Matcher states = STATES.matcher(output);
    if (!output.contains("errors: 0") || !states.find()) {
      throw new IOException("The model has an error:\n" + output);
    }
    if (output.contains("max search depth too small") || output.contains("Search not completed")) {
      throw new IOException("The search was cut short:\n" + output);
    }
    return new Unreachable((long) Double.parseDouble(states.group(1)));
  }

  private static List<String> with(List<String> command, String... more) {
    List<String> all = new ArrayList<>(command);
    all.addAll(List.of(more));
    return all;
  }
}
