package dev.proxychain.benchmarks;

import java.io.IOException;

/** The entry point of {@code benchmarks.jar}. */
public final class Main {
  private Main() {}

  /** Runs JMH with its own arguments. */
  public static void main(String[] args) throws IOException {
    org.openjdk.jmh.Main.main(args);
  }
}
