package dev.proxychain.benchmarks;

import dev.proxychain.benchmarks.testbed.TestbedCommand;
import dev.proxychain.server.internal.cli.Cli;
import java.io.IOException;
import java.util.Arrays;

/** The entry point of {@code benchmarks.jar}. */
public final class Main {
  private Main() {}

  /** Runs {@code testbed EXPERIMENT}, or else JMH with its own arguments. */
  public static void main(String[] args) throws IOException {
    if (args.length > 0 && args[0].equals("testbed")) {
      System.exit(Cli.run(new TestbedCommand(), Arrays.copyOfRange(args, 1, args.length)));
    }
    org.openjdk.jmh.Main.main(args);
  }
}
