package dev.proxychain.models;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Searches the module MODEL breadth first, with no bound on the depth. */
final class Maude implements Checker {
  private static final Pattern SOLUTION = Pattern.compile("(?m)^Solution 1 \\(state (\\d+)\\)");
  private static final Pattern NO_SOLUTION =
      Pattern.compile("(?m)^No solution\\.\\Rstates: (\\d+)");

  @Override
  public Outcome search(Path model, String goal, List<String> options, Workspace workspace)
      throws IOException, InterruptedException {
    String search =
        """
        load "%s"
        mod CHECK is including MODEL . %s endm
        search [1] start =>* S:State such that S:State reaches %s .
        """
            .formatted(
                model,
                options.stream().map("eq on(%s) = true ."::formatted).collect(joining(" ")),
                goal);
    String output = run(workspace, search, "search.txt");
    Matcher solution = SOLUTION.matcher(output);
    if (solution.find()) {
      run(workspace, search + "show path " + solution.group(1) + " .\n", "trace.txt");
      return new Reached(workspace.folder().resolve("trace.txt"));
    }
    Matcher none = NO_SOLUTION.matcher(output);
    if (!none.find()) {
      throw new IOException("Maude gave no answer:\n" + output);
    }
    return new Unreachable(Long.parseLong(none.group(1)));
  }

  private static String run(Workspace workspace, String script, String outputName)
      throws IOException, InterruptedException {
    Path file = workspace.folder().resolve("check.maude").toAbsolutePath();
    Files.writeString(file, script + "quit\n");
    String output =
        workspace.run(outputName, List.of("maude", "-no-banner", "-batch", file.toString()));
    // Maude skips a statement that it cannot parse, searches what is left, and exits with 0.
    if (output.contains("Warning:")) {
      throw new IOException("The model has an error:\n" + output);
    }
    return output;
  }
}
