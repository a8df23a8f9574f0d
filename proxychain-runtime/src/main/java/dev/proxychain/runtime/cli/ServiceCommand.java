package dev.proxychain.runtime.cli;

import java.io.IOException;
import java.util.concurrent.Callable;

/** A command that starts a service, prints {@code ready}, and runs until it is told to stop. */
public abstract class ServiceCommand extends BaseCommand implements Callable<Integer> {

  /**
   * Starts every part, and returns the rest of the {@code ready} line.
   *
   * @param foreground takes each part that must be closed
   * @throws IllegalArgumentException for wrong options; it is reported as wrong usage
   */
  protected abstract String start(Foreground foreground) throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    try (var foreground = new Foreground()) {
      foreground.ready(out(), start(foreground));
    } catch (IllegalArgumentException wrong) {
      throw wrongUsage(String.valueOf(wrong.getMessage()));
    }
    return 0;
  }
}
