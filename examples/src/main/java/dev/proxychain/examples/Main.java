package dev.proxychain.examples;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;

/** The entry point of {@code proxychain-proxy.jar}. */
@Command(
    name = "proxychain-proxy",
    description = "An authenticating SIP proxy, and a user agent to try it with.",
    subcommands = {
      HelpCommand.class,
    })
public final class Main {
  private Main() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }
}
