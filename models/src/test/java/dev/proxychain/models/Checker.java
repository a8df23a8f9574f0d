package dev.proxychain.models;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A tool that searches a model's states for a goal. */
interface Checker {
  /** The two answers that count. */
  sealed interface Outcome {}

  /** A run reaches the goal, and this file has its steps. */
  record Reached(Path trace) implements Outcome {}

  /** Every state was visited, and none is the goal. */
  record Unreachable(long states) implements Outcome {}

  /**
   * Searches with these of the model's options on.
   *
   * @throws IOException if there is no answer: the tool is missing or fails, the model has an
   *     error, or the search was cut short
   */
  Outcome search(Path model, String goal, List<String> options, Workspace workspace)
      throws IOException, InterruptedException;
}
