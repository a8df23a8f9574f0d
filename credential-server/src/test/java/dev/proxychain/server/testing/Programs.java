package dev.proxychain.server.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs the programs that tests need. One that is missing fails the test. */
public final class Programs {
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private Programs() {}

  static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Starts a program in the folder, with its output going to a log there. */
  static Process start(Path folder, List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  static void run(Path folder, List<String> command) throws IOException {
    int status = waitFor(start(folder, command));
    assertThat(status).as("%s%n%s", command, Files.readString(folder.resolve("log"))).isZero();
  }

  /** Returns the exit status, or ends a process that takes too long and fails. */
  public static int waitFor(Process process) {
    try {
      return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
    } finally {
      process.destroyForcibly();
    }
  }

  /** Ends the process and its children as {@code kill -9} does. */
  public static void kill(Process process) {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    waitFor(process);
  }
}
