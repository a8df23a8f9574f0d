package dev.proxychain.runtime.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Gives a command its output streams, and the checks that report wrong usage (exit status 2). */
public abstract class BaseCommand {
  @Spec private CommandSpec spec;

  /** Returns the command at the top of the tree, which holds the options that all inherit. */
  protected final <T> T root(Class<T> type) {
    return type.cast(spec.root().userObject());
  }

  public final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  public final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** Returns the exception to throw for a mistake in the arguments. */
  public final ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Reports wrong usage, with this message, unless the condition holds. */
  public final void checkUsage(boolean condition, String otherwise) {
    if (!condition) {
      throw wrongUsage(otherwise);
    }
  }

  /** Returns an option's value, or reports wrong usage if it is out of range. */
  public final int inRange(String option, int value, int min, int max) {
    checkUsage(
        value >= min && value <= max, "%s must be from %d to %d".formatted(option, min, max));
    return value;
  }

  /** The same as {@link #inRange}, with no upper limit. */
  public final int atLeast(String option, int value, int min) {
    checkUsage(value >= min, "%s must be at least %d".formatted(option, min));
    return value;
  }
}
