package dev.proxychain.runtime.cli;

import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.event.Level;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;

/** SLF4J's simple logger, with a level that can change while the program runs. */
public final class AdjustableLog extends SimpleServiceProvider {
  private final ILoggerFactory loggers =
      new SimpleLoggerFactory() {
        @Override
        protected Logger createLogger(String name) {
          return new Adjustable(name);
        }
      };

  @Override
  public ILoggerFactory getLoggerFactory() {
    return loggers;
  }

  private static final class Adjustable extends SimpleLogger {
    private final boolean ours;

    Adjustable(String name) {
      super(name);
      this.ours = name.startsWith("dev.proxychain.");
    }

    /** A library never says more than it would have, since its details may hold secrets. */
    @Override
    protected boolean isLevelEnabled(int level) {
      Level chosen = ConsoleLog.level;
      return chosen == null
          ? super.isLevelEnabled(level)
          : level >= chosen.toInt() && (ours || super.isLevelEnabled(level));
    }
  }
}
