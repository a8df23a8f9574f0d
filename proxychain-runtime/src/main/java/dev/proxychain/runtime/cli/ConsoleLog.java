package dev.proxychain.runtime.cli;

import java.util.List;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Sets up logging to standard error in a runnable jar. A {@code -D} option overrides each setting.
 */
public final class ConsoleLog {
  private static final String PREFIX = "org.slf4j.simpleLogger.";

  // Their failures reach the operator as one line of ours; their own may quote a JDBC URL or a
  // token.
  private static final List<String> SILENCED =
      List.of("com.zaxxer.hikari", "org.flywaydb", "org.mariadb.jdbc", "org.eclipse.jetty");

  // Held here, because java.util.logging forgets the level of a logger that nobody holds.
  private static final Logger POSTGRESQL = Logger.getLogger("org.postgresql");

  /** That of {@code --log-level}, or null for what the {@code -D} options say. */
  static volatile org.slf4j.event.@Nullable Level level;

  private ConsoleLog() {}

  /** Call this before the first logger is created. */
  public static void configure() {
    Properties system = System.getProperties();
    system.putIfAbsent("slf4j.provider", ConsoleLog.class.getPackageName() + ".AdjustableLog");
    system.putIfAbsent("slf4j.internal.verbosity", "WARN");
    system.putIfAbsent(PREFIX + "showDateTime", "true");
    system.putIfAbsent(PREFIX + "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    system.putIfAbsent(PREFIX + "showThreadName", "false");
    system.putIfAbsent(PREFIX + "showShortLogName", "true");
    SILENCED.forEach(library -> system.putIfAbsent(PREFIX + "log." + library, "off"));
    POSTGRESQL.setLevel(Level.OFF);
  }
}
