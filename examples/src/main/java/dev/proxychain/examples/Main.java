package dev.proxychain.examples;

import dev.proxychain.examples.demo.DemoCommand;
import dev.proxychain.examples.identity.IdentityCommand;
import dev.proxychain.examples.phone.AnswerCommand;
import dev.proxychain.examples.phone.CallCommand;
import dev.proxychain.examples.phone.RegisterCommand;
import dev.proxychain.examples.proxy.JainSipProxyCommand;
import dev.proxychain.examples.proxy.RunCommand;
import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.runtime.cli.ConsoleLog;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;

/** The entry point of {@code proxychain-proxy.jar}. */
@Command(
    name = "proxychain-proxy",
    description = "An authenticating SIP proxy, and a user agent to try it with.",
    subcommands = {
      DemoCommand.class,
      RunCommand.class,
      JainSipProxyCommand.class,
      RegisterCommand.class,
      CallCommand.class,
      AnswerCommand.class,
      IdentityCommand.class,
      HelpCommand.class,
    })
public final class Main {
  private Main() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] args) {
    ConsoleLog.configure();
    // Its samples take a stack trace each. The tests keep it on.
    System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
    System.exit(Cli.runProgram(Main::new, args));
  }
}
