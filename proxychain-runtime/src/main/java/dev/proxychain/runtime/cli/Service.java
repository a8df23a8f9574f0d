package dev.proxychain.runtime.cli;

import static java.util.Objects.requireNonNull;

import dev.proxychain.runtime.file.FileErrors;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every long-running command has, as a mixin: {@code --log-level}, and a reload on SIGHUP. */
public final class Service {
  private static final Logger log = LoggerFactory.getLogger(Service.class);

  private static final String LOG_LEVEL = "--log-level";

  /** What a command changes while it runs. */
  public interface Reloader {
    /** For a command whose other settings all need a restart. */
    Reloader NOTHING = changed -> {};

    /** Puts all of the new settings in force, or throws and changes none. */
    void reload(Object changedCommand) throws IOException;
  }

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = LOG_LEVEL,
      paramLabel = "LEVEL",
      description = "error, warn, info, debug or trace. Default: info.")
  private @Nullable Level level;

  private @Nullable Sighup sighup;
  private volatile @Nullable String failure;

  /** Call this first. From now on SIGHUP is kept for {@link #serve}. */
  public Foreground begin() {
    ConsoleLog.level = level;
    sighup = new Sighup();
    var foreground = new Foreground();
    foreground.own(ClockWatch.start());
    return foreground;
  }

  /**
   * Prints {@code ready} and the details, and then reloads at each SIGHUP until the process ends.
   *
   * @param reloadable the options that the reloader takes
   */
  public void serve(String details, Set<String> reloadable, Reloader reloader)
      throws InterruptedException {
    Foreground.announce(command.commandLine().getOut(), details);
    while (true) {
      requireNonNull(sighup).await();
      try {
        CommandSpec changed = Cli.readAgain();
        reloader.reload(changed.userObject());
        ConsoleLog.level = changed.findOption(LOG_LEVEL).getValue();
        failure = null;
        warnOfOthers(changed, reloadable);
        log.info("Reloaded the settings");
      } catch (IOException | RuntimeException e) {
        failure = "The old settings stay in force. " + FileErrors.describe(e);
        log.error("{}", failure);
      }
    }
  }

  /** Returns why the last reload failed, if it did. */
  public Optional<String> problem() {
    return Optional.ofNullable(failure);
  }

  private void warnOfOthers(CommandSpec changed, Set<String> reloadable) {
    for (OptionSpec option : command.options()) {
      String name = option.longestName();
      if (!name.equals(LOG_LEVEL)
          && !reloadable.contains(name)
          && !option
              .originalStringValues()
              .equals(changed.findOption(name).originalStringValues())) {
        log.warn("{} has changed, which takes a restart", name);
      }
    }
  }
}
