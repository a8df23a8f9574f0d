package dev.proxychain.server;

import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.runtime.cli.ConsoleLog;
import dev.proxychain.server.internal.command.RootCommand;
import java.time.Clock;

/**
 * The entry point of {@code credential-server.jar}. It takes over the log's settings and ends the
 * JVM, so an application uses {@link EmbeddedServer} or {@link Provisioning} instead.
 */
public final class Main {
  private Main() {}

  /** Runs one command, and exits with 0 if it was done, 1 if it failed, or 2 for wrong usage. */
  public static void main(String[] args) {
    ConsoleLog.configure();
    System.exit(Cli.runProgram(() -> new RootCommand(System.in, Clock.systemUTC()), args));
  }
}
