package dev.proxychain.runtime.cli;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that starts a service, prints {@code ready}, and runs until it is told to stop. */
public abstract class ServiceCommand extends BaseCommand implements Callable<Integer> {
  @Mixin protected final Service service = new Service();

  /**
   * Starts every part, and returns the rest of the {@code ready} line.
   *
   * @param foreground takes each part that must be closed
   * @throws IllegalArgumentException for wrong options; it is reported as wrong usage
   */
  protected abstract String start(Foreground foreground) throws IOException, InterruptedException;

  /** Returns true if the command has done all that was asked of it, and starts nothing. */
  protected boolean finishesWithoutStarting() throws IOException {
    return false;
  }

  /** Returns the options that {@link #reload} takes. */
  protected Set<String> reloadable() {
    return Set.of();
  }

  /** Takes a command of the same class with new settings; see {@link Service.Reloader}. */
  protected void reload(Object changedCommand) throws IOException {}

  @Override
  public final Integer call() throws IOException, InterruptedException {
    try {
      if (!finishesWithoutStarting()) {
        try (Foreground foreground = service.begin()) {
          service.serve(start(foreground), reloadable(), this::reload);
        }
      }
    } catch (IllegalArgumentException wrong) {
      throw wrongUsage(String.valueOf(wrong.getMessage()));
    }
    return 0;
  }
}
