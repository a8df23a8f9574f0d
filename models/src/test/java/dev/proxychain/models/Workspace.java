package dev.proxychain.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The folder in which one check runs its programs, each for a limited time. */
record Workspace(Path folder, Duration limit) {
  /** Runs a program to a successful end, and returns its output, which also stays in a file. */
  String run(String outputName, List<String> command) throws IOException, InterruptedException {
    Path file = folder.resolve(outputName);
    Process process = start(command, file);
    try {
      process.getOutputStream().close();
      if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new IOException(command.get(0) + " was cut short after " + limit.toSeconds() + " s");
      }
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    String output = Files.readString(file);
    if (process.exitValue() != 0) {
      throw new IOException(
          command.get(0) + " exited with " + process.exitValue() + ":\n" + output);
    }
    return output;
  }

  private Process start(List<String> command, Path output) throws IOException {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(output.toFile())
          .start();
    } catch (IOException e) {
      throw new IOException(
          "Cannot run "
              + command.get(0)
              + ". The models need Maude, Spin and a C compiler on the PATH. On Debian or Ubuntu:"
              + " apt-get install maude spin gcc libc6-dev",
          e);
    }
  }
}
